#include "engine/cuda/device_limits.hpp"
#include "engine/cuda/fft_path.hpp"
#include "engine/cuda/mixed_plan.hpp"
#include "engine/cuda/share_dealer.hpp"

namespace hopscope::cuda {
namespace {

std::optional<MixedShape> shape_for(int fft_size, bool sums_tapers) {
  return choose_mixed_shape(fft_size, sums_tapers, device_limits().block_shared_bytes);
}

/// Keeps the last size's plan. Making one takes a fraction of a millisecond.
class MixedPath final : public FftPath {
 public:
  explicit MixedPath(const Stream& stream) : stream_(stream) {}

  bool takes(const ColumnJob& job) override {
    if (job.reassignment) return false;
    const std::pair key{job.tapers->fft_size, job.tapers->count > 1};
    if (key != key_) {
      key_ = {};
      shape_ = shape_for(key.first, key.second);
      if (shape_) load(*shape_);
      key_ = key;
    }
    if (!shape_) return false;

    // Each chunk ends a piece, and so does each slope.
    const int pieces = job.bands ? job.all_bins() / usual_chunk_bins + job.bands->bands() + 3 : 0;
    if (std::exchange(shape_->most_band_pieces, pieces) != pieces) teams_ = mixed_pool_teams(*shape_);
    return !job.bands || (shape_->groups == 1 && shape_->shared_bytes() <= device_limits().block_shared_bytes);
  }

  std::vector<float> arrange(const Tapers& tapers) const override {
    const MixedShape& shape = shape_.value();
    return arranged(tapers, mixed_taper_floats(shape), [&](int n) { return mixed_taper_index(shape, n); });
  }

  void pool(const FrameSource& source, const Tile& tile, const PoolTarget& target) override {
    const MixedShape& shape = shape_.value();
    mixed_pool(shape, tables_, source, tile, dealer_.deal(tile, teams_, shape.slots, target), target, stream_);
  }

  bool prepare(int fft_size) override {
    const auto shape = shape_for(fft_size, false);
    return shape && mixed_pool_teams(*shape) > 0;
  }

 private:
  void load(const MixedShape& shape) {
    const HostTables host = HostTables::of(shape);
    tables_ = {.offsets = load_table(host.offsets, offsets_, stream_),
               .twiddles = load_table(host.twiddles, twiddles_, stream_),
               .places = load_table(host.places, places_, stream_),
               .values = load_table(host.values, values_, stream_),
               .chunks = load_table(host.chunks, chunks_, stream_)};
    teams_ = mixed_pool_teams(shape);
  }

  const Stream& stream_;
  std::pair<int, bool> key_;
  std::optional<MixedShape> shape_;
  MixedTables tables_;
  int teams_ = 0;
  DeviceMemory offsets_;
  DeviceMemory twiddles_;
  DeviceMemory places_;
  DeviceMemory values_;
  DeviceMemory chunks_;
  ShareDealer dealer_;
};

}  // namespace

std::unique_ptr<FftPath> make_mixed_path(const Stream& stream) { return std::make_unique<MixedPath>(stream); }

}  // namespace hopscope::cuda
