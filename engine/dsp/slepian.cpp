#include "engine/dsp/slepian.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/base/errors.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// The symmetric tridiagonal matrix whose eigenvectors are the tapers. beside[n] joins rows n - 1 and n.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;

  /// Fills the pivots of (matrix - shift) = L D L'. The number of positive ones is that of eigenvalues above shift.
  int factorise(double shift, std::vector<double>& pivots) const {
    int positive = 0;
    double pivot = 1;
    for (std::size_t n = 0; n < diagonal.size(); ++n) {
      pivot = diagonal[n] - shift - beside[n] * beside[n] / pivot;
      if (std::abs(pivot) < 1e-30) pivot = 1e-30;
      pivots[n] = pivot;
      positive += pivot > 0 ? 1 : 0;
    }
    return positive;
  }
};

/// Bisection finds the eigenvalue of this rank, and inverse iteration its vector.
std::vector<double> eigenvector(const Tridiagonal& matrix, int rank, const std::stop_token& stop) {
  const int size = static_cast<int>(matrix.diagonal.size());
  std::vector<double> pivots(size);
  double high = 0.5 * size * size;
  double low = -high;
  while (high - low > 1e-3) {  // The eigenvalues are more than 1 apart.
    throw_if_stopped(stop);
    const double middle = (low + high) / 2;
    (matrix.factorise(middle, pivots) > rank ? low : high) = middle;
  }
  matrix.factorise(high, pivots);
  std::vector<double> vector(size);
  for (int n = 0; n < size; ++n)
    vector[n] = std::sin(std::numbers::pi * (rank + 1) * (n + 0.5) / size) + 1.0 * n / size;
  for (int round = 0; round < 5; ++round) {
    throw_if_stopped(stop);
    for (int n = 1; n < size; ++n) vector[n] -= matrix.beside[n] / pivots[n - 1] * vector[n - 1];
    vector.back() /= pivots.back();
    for (int n = size - 2; n >= 0; --n) vector[n] = (vector[n] - matrix.beside[n + 1] * vector[n + 1]) / pivots[n];
    const double norm = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
    for (double& value : vector) value /= norm;
  }
  return vector;
}

}  // namespace

std::vector<std::vector<double>> slepian_tapers(int size, double nw, int count, const std::stop_token& stop) {
  Tridiagonal matrix{std::vector<double>(size), std::vector<double>(size)};
  const double cosine = std::cos(2 * std::numbers::pi * nw / size);
  for (int n = 0; n < size; ++n) {
    matrix.diagonal[n] = std::pow((size - 1) / 2.0 - n, 2) * cosine;
    matrix.beside[n] = 0.5 * n * (size - n);
  }
  std::vector<std::vector<double>> tapers(count);
  parallel_for(count,
               [&](std::int64_t rank, int) { tapers[rank] = eigenvector(matrix, static_cast<int>(rank), stop); });
  return tapers;
}

}  // namespace hopscope
