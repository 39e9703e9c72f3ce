#pragma once

#include <complex>
#include <mutex>
#include <span>
#include <vector>

struct fftw_plan_s;

#include "engine/platform/process_mutex.hpp"

namespace hopscope {

/// FFTW's planners are not thread-safe: hold this while making or destroying any plan.
ProcessMutex& fftw_planner_mutex();

/// A double-precision transform of real input, of any size, for window design and measurements.
class RealDft {
 public:
  explicit RealDft(int size);
  RealDft(const RealDft&) = delete;
  RealDft& operator=(const RealDft&) = delete;
  ~RealDft();

  /// Bins 0 to size/2 of the zero-padded input, valid until the next call.
  std::span<const std::complex<double>> forward(std::span<const double> input);

  /// The way back, times the size. Likewise valid until the next call.
  std::span<const double> inverse(std::span<const std::complex<double>> spectrum);

 private:
  std::vector<double> input_;
  std::vector<std::complex<double>> output_;
  fftw_plan_s* plan_;
  fftw_plan_s* inverse_plan_ = nullptr;
};

/// The DFT of I + iQ from the lowest frequency up, from bins 0 to size/2 of each part's own.
template <class Real>
std::vector<std::complex<Real>> two_sided(std::span<const std::complex<Real>> of_i,
                                          std::span<const std::complex<Real>> of_q, int size) {
  std::vector<std::complex<Real>> bins(size);
  for (int bin = 0; bin < size; ++bin) {
    const int offset = bin - size / 2;
    const auto i = offset < 0 ? std::conj(of_i[-offset]) : of_i[offset];
    const auto q = offset < 0 ? std::conj(of_q[-offset]) : of_q[offset];
    bins[bin] = {i.real() - q.imag(), i.imag() + q.real()};
  }
  return bins;
}

}  // namespace hopscope
