#include <fftw3.h>

#include <numeric>

#include "engine/cpu/frame_fft.hpp"
#include "engine/cpu/spectrum_ops.hpp"
#include "engine/dsp/dft.hpp"

namespace hopscope::cpu {
namespace {

class FftwFft final : public FrameFft {
 public:
  FftwFft(int size, FftInput input)
      : size_(size),
        is_complex_(input == FftInput::complex),
        output_offset_(((is_complex_ ? 2 : 1) * size + 31) / 16 * std::size_t{16}) {
    std::vector<int> bins(is_complex_ ? size : size / 2 + 1);
    std::iota(bins.begin(), bins.end(), 0);
    set_layout(1, std::move(bins));
    Floats scratch(scratch_floats());
    // A measured plan takes longer to make than it saves on most views, and its rounding varies from run to run.
    constexpr unsigned effort = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
    const std::scoped_lock lock(fftw_planner_mutex());
    plan_.reset(is_complex_ ? fftwf_plan_dft_1d(size, input_in(scratch), output_in(scratch), FFTW_FORWARD, effort)
                            : fftwf_plan_dft_r2c_1d(size, scratch.data(), output_in(scratch), effort));
  }

  std::size_t scratch_floats() const override { return 2 * output_offset_ + 32; }

  void transform(const float* samples, const float* taper, int /*wanted_bins*/, Floats& scratch,
                 Spectra& out) const override {
    if (is_complex_) return transform_complex(samples, taper, scratch, out);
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

  void transform_complex(const float* samples, const float* taper, Floats& scratch, Spectra& out) const {
    float* const input = scratch.data();
    for (std::ptrdiff_t n = 0; n < size_; ++n) {
      input[2 * n] = samples[2 * n] * taper[n];
      input[2 * n + 1] = samples[2 * n + 1] * taper[n];
    }
    fftwf_execute_dft(plan_.get(), input_in(scratch), output_in(scratch));
    // FFTW puts the negative frequencies last.
    const float* const output = input + output_offset_;
    std::rotate_copy(output, output + 2L * (size_ - size_ / 2), output + 2L * size_, input);
    split_complex(input, values(), out);
  }

  static fftwf_complex* input_in(Floats& scratch) { return reinterpret_cast<fftwf_complex*>(scratch.data()); }
  fftwf_complex* output_in(Floats& scratch) const {
    return reinterpret_cast<fftwf_complex*>(scratch.data() + output_offset_);
  }

  int size_;
  bool is_complex_;
  std::size_t output_offset_;
  std::unique_ptr<fftwf_plan_s, Destroy> plan_;
};

}  // namespace

std::shared_ptr<const FrameFft> make_fftw_fft(int size, FftInput input) {
  return std::make_shared<FftwFft>(size, input);
}

}  // namespace hopscope::cpu
