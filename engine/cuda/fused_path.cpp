#include <bit>

#include "engine/cuda/fft_path.hpp"

namespace hopscope::cuda {
namespace {

constexpr std::int64_t most_partial_bytes = 48 << 20;

/// Teams take parts in waves, so the time is waves x (frames per part + the cost of writing a part). The best number
/// of parts fills the last wave, whether there are few long columns or many short ones.
Parts choose_parts(const Tile& tile, std::int64_t teams, std::int64_t most_parts) {
  constexpr double write_cost_frames = 1.0;
  const auto columns = tile.columns.size();
  Parts best;
  double best_cost = 1e300;
  for (std::int64_t waves = ceil_div(columns, teams), tries = 0; tries < 8; ++waves, ++tries) {
    const auto frames = ceil_div(tile.span, std::clamp<std::int64_t>(waves * teams / columns, 1, most_parts));
    const auto count = ceil_div(tile.span, frames);
    const double cost =
        static_cast<double>(ceil_div(columns * count, teams)) * (static_cast<double>(frames) + write_cost_frames) +
        (count > 1 ? 2 * write_cost_frames : 0);  // Several parts need a launch to clear or add them.
    if (cost < best_cost) {
      best_cost = cost;
      best = {static_cast<int>(count), static_cast<int>(frames), nullptr};
    }
  }
  return best;
}

class FusedPath final : public FftPath {
 public:
  explicit FusedPath(const Stream& stream) : stream_(stream) {}

  void pool(const FrameSource& source, const Tile& tile, const PoolTarget& target) override {
    const std::int64_t values = tile.columns.size() * target.values;
    const std::int64_t bytes = values * std::int64_t{sizeof(float)};
    const PoolKernel kernel = pool_kernel_for(source.fft_size, source.frames.hop, source.taper_count);
    Parts parts = choose_parts(tile, fused_pool_teams(source.fft_size, kernel),
                               target.mean ? std::max<std::int64_t>(1, most_partial_bytes / bytes) : tile.span);
    if (target.mean && (parts.count > 1 || tile.skip > 0)) {
      parts.partial_sums = partial_sums_.reserve<float>(values * parts.count);
    } else if (parts.count > 1 && tile.skip == 0) {
      check(cudaMemsetAsync(target.columns, 0, bytes, stream_.get()), "clear columns");
    }
    fused_pool(source, tile, parts, target, stream_);
    if (parts.partial_sums != nullptr) add_parts(tile, parts, target, stream_);
  }

  void reassign(const FrameSource& source, Range frames, const CellTarget& target) override {
    fused_reassign(source, frames, target, stream_);
  }

  void prepare(int fft_size) override {
    for (const PoolKernel kernel : {PoolKernel::any_hop, PoolKernel::quarter_hop}) fused_pool_teams(fft_size, kernel);
  }

 private:
  const Stream& stream_;
  DeviceMemory partial_sums_;
};

}  // namespace

bool has_fused_kernel(const ColumnJob& job) {
  const int size = job.tapers->fft_size;
  if (size < smallest_fused_size || size > largest_fused_size || !std::has_single_bit(static_cast<unsigned>(size))) {
    return false;
  }
  if (job.reassignment) return fused_reassign_teams(size) > 0;
  return fused_pool_teams(size, pool_kernel_for(size, job.frames.hop, job.tapers->count)) > 0;
}

std::unique_ptr<FftPath> make_fused_path(const Stream& stream) { return std::make_unique<FusedPath>(stream); }

}  // namespace hopscope::cuda
