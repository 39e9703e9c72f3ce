#include <bit>

#include "engine/cuda/fft_path.hpp"

namespace hopscope::cuda {
namespace {

constexpr std::int64_t most_leftover_bytes = 16 << 20;

Shares shares_of(const Tile& tile, std::int64_t pitch, std::int64_t frames) {
  return {static_cast<int>(pitch), static_cast<int>(frames),
          static_cast<int>(ceil_div(tile.columns.size() * pitch, frames))};
}

/// Cuts every column alike, so that a mean does not depend on a column's place in the view. Teams take the parts in
/// waves, and the best number of parts fills the last wave, whether there are few long columns or many short ones.
Shares cut_alike(const Tile& tile, std::int64_t teams, std::int64_t most_parts) {
  const auto columns = tile.columns.size();
  const auto fewest_waves = ceil_div(columns, teams);
  // Costs are in frames. Writing a part counts as one, and the launch that joins parts as two.
  Shares best = shares_of(tile, tile.span, fewest_waves * tile.span);
  auto best_cost = fewest_waves * (tile.span + 1);
  for (auto waves = fewest_waves; waves < fewest_waves + 12; ++waves) {
    const auto frames = ceil_div(tile.span, std::clamp<std::int64_t>(waves * teams / columns, 1, most_parts));
    const auto parts = ceil_div(tile.span, frames);
    const auto cost = ceil_div(columns * parts, teams) * (frames + 1) + 2;
    if (cost < best_cost) {
      best_cost = cost;
      best = shares_of(tile, parts * frames, frames);
    }
  }
  return best;
}

Shares choose_shares(const Tile& tile, std::int64_t teams, const PoolTarget& target) {
  constexpr std::int64_t long_column_frames = 32;
  const auto columns = tile.columns.size();
  const auto bytes = columns * target.values * std::int64_t{sizeof(float)};
  if (target.mean) return cut_alike(tile, teams, std::max<std::int64_t>(1, most_leftover_bytes / bytes));
  // A maximum is the same however it is cut, so all teams can get the same load. Many short columns are not worth
  // cutting.
  const bool cuts = tile.span >= long_column_frames || 2 * columns < teams;
  return shares_of(tile, tile.span, cuts ? ceil_div(columns * tile.span, teams) : ceil_div(columns, teams) * tile.span);
}

class FusedPath final : public FftPath {
 public:
  explicit FusedPath(const Stream& stream) : stream_(stream) {}

  void pool(const FrameSource& source, const Tile& tile, const PoolTarget& target) override {
    const PoolKernel kernel = pool_kernel_for(source.fft_size, source.frames.hop, source.taper_count, tile.grid);
    Shares shares = choose_shares(tile, fused_pool_teams(source.fft_size, kernel), target);
    if (shares.splits_columns())
      shares.leftovers = leftovers_.reserve<float>(std::int64_t{shares.count} * target.values);
    fused_pool(source, tile, shares, target, stream_);
  }

  void reassign(const FrameSource& source, Range frames, const CellTarget& target) override {
    fused_reassign(source, frames, target, stream_);
  }

  void prepare(int fft_size) override {
    for (const PoolKernel kernel : {PoolKernel::any_hop, PoolKernel::sliding}) fused_pool_teams(fft_size, kernel);
  }

 private:
  const Stream& stream_;
  DeviceMemory leftovers_;
};

}  // namespace

bool has_fused_kernel(const ColumnJob& job) {
  const int size = job.tapers->fft_size;
  if (size < smallest_fused_size || size > largest_fused_size || !std::has_single_bit(static_cast<unsigned>(size))) {
    return false;
  }
  if (job.reassignment) return fused_reassign_teams(size) > 0;
  return fused_pool_teams(size, pool_kernel_for(size, job.frames.hop, job.tapers->count, job.grid)) > 0;
}

std::unique_ptr<FftPath> make_fused_path(const Stream& stream) { return std::make_unique<FusedPath>(stream); }

}  // namespace hopscope::cuda
