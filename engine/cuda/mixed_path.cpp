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
    if (key == key_) return shape_.has_value();

    key_ = {};
    shape_ = shape_for(key.first, key.second);
    if (shape_) load(*shape_);
    key_ = key;
    return shape_.has_value();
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
               .places = load_table(host.places, places_, stream_)};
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
  ShareDealer dealer_;
};

}  // namespace

std::unique_ptr<FftPath> make_mixed_path(const Stream& stream) { return std::make_unique<MixedPath>(stream); }

}  // namespace hopscope::cuda
