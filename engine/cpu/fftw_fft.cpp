#include <fftw3.h>

#include <numeric>

#include "engine/cpu/frame_fft.hpp"
#include "engine/cpu/vector_ops.hpp"
#include "engine/dsp/dft.hpp"

namespace hopscope::cpu {
namespace {

class FftwFft final : public FrameFft {
 public:
  explicit FftwFft(int size) : size_(size), output_offset_((size + 31) / 16 * std::size_t{16}) {
    std::vector<int> bins(size / 2 + 1);
    std::iota(bins.begin(), bins.end(), 0);
    set_layout(1, std::move(bins));
    Floats scratch(scratch_floats());
    // A measured plan takes longer to make than it saves on most views, and its rounding varies from run to run.
    const std::scoped_lock lock(fftw_planner_mutex());
    plan_.reset(fftwf_plan_dft_r2c_1d(size, scratch.data(), output_in(scratch), FFTW_ESTIMATE | FFTW_DESTROY_INPUT));
  }

  std::size_t scratch_floats() const override { return 2 * output_offset_ + 32; }

  void transform(const float* samples, const float* taper, int /*wanted_bins*/, Floats& scratch,
                 Spectra& out) const override {
    multiply(samples, taper, size_, scratch.data());
    fftwf_execute_dft_r2c(plan_.get(), scratch.data(), output_in(scratch));
    split_complex(scratch.data() + output_offset_, values(), out);
  }

 private:
  struct Destroy {
    void operator()(fftwf_plan plan) const {
      const std::scoped_lock lock(fftw_planner_mutex());
      fftwf_destroy_plan(plan);
    }
  };

  fftwf_complex* output_in(Floats& scratch) const {
    return reinterpret_cast<fftwf_complex*>(scratch.data() + output_offset_);
  }

  int size_;
  std::size_t output_offset_;
  std::unique_ptr<fftwf_plan_s, Destroy> plan_;
};

}  // namespace

std::shared_ptr<const FrameFft> make_fftw_fft(int size) { return std::make_shared<FftwFft>(size); }

}  // namespace hopscope::cpu
