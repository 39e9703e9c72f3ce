#include "engine/cuda/chirp_plan.hpp"
#include "engine/cuda/device_limits.hpp"
#include "engine/cuda/fft_path.hpp"
#include "engine/cuda/share_dealer.hpp"

namespace hopscope::cuda {
namespace {

/// Keeps the last size's tables. Making them takes a millisecond at most.
class ChirpPath final : public FftPath {
 public:
  explicit ChirpPath(const Stream& stream) : stream_(stream) {}

  bool takes(const ColumnJob& job) override {
    if (job.reassignment || job.kind != ColumnKind::pooled) return false;
    const auto shape = shape_for(job.tapers->fft_size, job.tapers->count > 1);
    if (!shape) return false;
    if (shape->fft_size != shape_.fft_size) load(*shape);
    shape_ = *shape;
    return true;
  }

  std::vector<float> arrange(const Tapers& tapers) const override { return chirped_tapers(shape_, tapers); }

  void pool(const FrameSource& source, const Tile& tile, const PoolTarget& target) override {
    const int step_frames = std::max(1, shape_.slots / source.taper_count);
    const Shares shares = dealer_.deal(tile, chirp_pool_teams(shape_), step_frames, target);
    chirp_pool(shape_, tables_, source, tile, shares, target, stream_);
  }

  int slowness() const override { return 4; }

  bool prepare(int fft_size) override {
    const auto shape = shape_for(fft_size, false);
    return shape && chirp_pool_teams(*shape) > 0;
  }

 private:
  static std::optional<ChirpShape> shape_for(int fft_size, bool sums_tapers) {
    return choose_chirp_shape(fft_size, sums_tapers, device_limits().block_shared_bytes);
  }

  void load(const ChirpShape& shape) {
    shape_ = {};
    const HostChirpTables host = HostChirpTables::of(shape);
    tables_ = {.twiddles = load_table(host.twiddles, twiddles_, stream_),
               .response = load_table(host.response, response_, stream_),
               .turns = load_table(host.turns, turns_, stream_),
               .unpack = load_table(host.unpack, unpack_, stream_)};
  }

  const Stream& stream_;
  ChirpShape shape_;
  ChirpTables tables_;
  DeviceMemory twiddles_;
  DeviceMemory response_;
  DeviceMemory turns_;
  DeviceMemory unpack_;
  ShareDealer dealer_;
};

}  // namespace

std::unique_ptr<FftPath> make_chirp_path(const Stream& stream) { return std::make_unique<ChirpPath>(stream); }

}  // namespace hopscope::cuda
