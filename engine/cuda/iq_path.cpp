#include <bit>

#include "engine/cuda/fft_path.hpp"
#include "engine/cuda/share_dealer.hpp"

namespace hopscope::cuda {
namespace {

IqKernel iq_kernel_for(ColumnKind kind, int taper_count) {
  return kind == ColumnKind::pooled && taper_count == 1 ? IqKernel::plain : IqKernel::general;
}

class IqPath final : public FftPath {
 public:
  explicit IqPath(const Stream& stream) : stream_(stream) {}

  bool takes(const ColumnJob& job) override {
    const int size = job.tapers->fft_size;
    const bool has_kernels = size >= smallest_fused_size && size <= largest_fused_iq_size &&
                             std::has_single_bit(static_cast<unsigned>(size));
    return has_kernels && !job.reassignment && fused_iq_teams(size, iq_kernel_for(job.kind, job.tapers->count)) > 0;
  }

  std::vector<float> arrange(const Tapers& tapers) const override {
    return arranged(tapers, tapers.fft_size, [&](int n) { return fused_iq_taper_index(tapers.fft_size, n); });
  }

  void pool(const FrameSource& source, const Tile& tile, const PoolTarget& target) override {
    const IqKernel kernel = iq_kernel_for(target.kind, source.taper_count);
    fused_iq(kernel, source, tile, dealer_.deal(tile, fused_iq_teams(source.fft_size, kernel), 1, target), target,
             stream_);
  }

  /// Its kernels are loaded when IQ is first shown.
  bool prepare(int /*fft_size*/) override { return false; }

 private:
  const Stream& stream_;
  ShareDealer dealer_;
};

}  // namespace

std::unique_ptr<FftPath> make_iq_path(const Stream& stream) { return std::make_unique<IqPath>(stream); }

}  // namespace hopscope::cuda
