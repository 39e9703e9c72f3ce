#include "engine/dsp/dft.hpp"

#include <fftw3.h>

#include <algorithm>

namespace hopscope {

ProcessMutex& fftw_planner_mutex() {
  static ProcessMutex mutex;
  return mutex;
}

RealDft::RealDft(int size) : input_(size), output_(size / 2 + 1) {
  const std::scoped_lock lock(fftw_planner_mutex());
  plan_ = fftw_plan_dft_r2c_1d(size, input_.data(), reinterpret_cast<fftw_complex*>(output_.data()), FFTW_ESTIMATE);
}

RealDft::~RealDft() {
  const std::scoped_lock lock(fftw_planner_mutex());
  fftw_destroy_plan(plan_);
  if (inverse_plan_ != nullptr) fftw_destroy_plan(inverse_plan_);
}

std::span<const std::complex<double>> RealDft::forward(std::span<const double> input) {
  std::fill(std::copy(input.begin(), input.end(), input_.begin()), input_.end(), 0.0);
  fftw_execute(plan_);
  return output_;
}

std::span<const double> RealDft::inverse(std::span<const std::complex<double>> spectrum) {
  if (inverse_plan_ == nullptr) {
    const std::scoped_lock lock(fftw_planner_mutex());
    inverse_plan_ = fftw_plan_dft_c2r_1d(static_cast<int>(input_.size()),
                                         reinterpret_cast<fftw_complex*>(output_.data()), input_.data(), FFTW_ESTIMATE);
  }
  std::copy(spectrum.begin(), spectrum.end(), output_.begin());
  fftw_execute(inverse_plan_);
  return input_;
}

}  // namespace hopscope
