#include "engine/dsp/window.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/base/errors.hpp"
#include "engine/dsp/dft.hpp"

namespace hopscope {
namespace {
using std::numbers::pi;

double cosine_sum(double position, std::initializer_list<double> terms) {
  double sum = 0;
  int order = 0;
  for (const double term : terms) sum += term * std::cos(order++ * pi * position);
  return sum;
}

double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > 1e-17 * sum; ++k) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

/// The weight at `x`, from 0 in the middle to 1 at either end of `points` points.
double weight(const Window& window, double x, int points, int size) {
  const double parameter = window.parameter;
  switch (window.type) {
    case WindowType::bartlett: return 1 - x;
    case WindowType::hann: return cosine_sum(x, {0.5, 0.5});
    case WindowType::hamming: return cosine_sum(x, {0.54, 0.46});
    case WindowType::blackman: return cosine_sum(x, {0.42, 0.5, 0.08});
    case WindowType::blackman_harris: return cosine_sum(x, {0.35875, 0.48829, 0.14128, 0.01168});
    case WindowType::nuttall: return cosine_sum(x, {0.3635819, 0.4891775, 0.1365995, 0.0106411});
    case WindowType::flattop: return cosine_sum(x, {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368});
    case WindowType::welch: return 1 - x * x;
    case WindowType::parzen: {
      const double u = x * (points - 1) / points;
      return x <= 0.5 ? 1 - 6 * u * u * (1 - u) : 2 * std::pow(1 - u, 3);
    }
    case WindowType::kaiser: return bessel_i0(parameter * std::sqrt(1 - x * x)) / bessel_i0(parameter);
    case WindowType::gaussian: return std::exp(-0.5 * std::pow(parameter * x * (points - 1) / size, 2));
    case WindowType::tukey: return x <= 1 - parameter ? 1 : 0.5 + 0.5 * std::cos(pi * (x - 1 + parameter) / parameter);
    default: return 1;
  }
}

/// Dolph's window is defined by its spectrum, a Chebyshev polynomial.
std::vector<double> chebyshev(int points, double side_lobe_db) {
  const double order = points - 1;
  // The argument is 1 + excess, and the excess is tiny for long windows, so it is never added to 1.
  const double stretch = 2 * std::pow(std::sinh(std::acosh(std::pow(10, side_lobe_db / 20)) / order / 2), 2);
  std::vector<double> spectrum(points);
  for (int k = 0; k < points; ++k) {
    const double angle = pi * std::min(k, points - k) / points;
    const double excess = stretch * std::cos(angle) - 2 * std::pow(std::sin(angle / 2), 2);
    const double root = std::sqrt(std::abs(excess) / 2);
    spectrum[k] = excess > 0 ? std::cosh(2 * order * std::asinh(root)) : std::cos(2 * order * std::asin(root));
    if (2 * k > points && points % 2 == 0) spectrum[k] = -spectrum[k];
  }
  // Twice the length gives the half-sample positions that an even number of points needs.
  RealDft dft(2 * points);
  const auto shape = dft.forward(spectrum);
  std::vector<double> weights(points);
  for (int n = 0; n < points; ++n) weights[n] = shape[std::abs(2 * n - (points - 1))].real();
  const double peak = *std::max_element(weights.begin(), weights.end());
  for (double& value : weights) value /= peak;
  return weights;
}

}  // namespace

std::optional<WindowParameter> parameter_of(WindowType type) {
  switch (type) {
    case WindowType::kaiser: return WindowParameter{"Beta", 0, 100, 8.6};
    case WindowType::gaussian: return WindowParameter{"Alpha", 0.01, 20, 3};
    case WindowType::tukey: return WindowParameter{"Fraction", 0, 1, 0.5};
    case WindowType::chebyshev: return WindowParameter{"Side lobes (dB)", 10, 250, 100};
    default: return std::nullopt;
  }
}

Window Window::of(WindowType type) {
  const auto parameter = parameter_of(type);
  return {type, parameter ? parameter->usual : 0};
}

Window parse_window(std::string_view text) {
  const auto colon = text.find(':');
  auto window = Window::of(parse_enum<WindowType>(text.substr(0, colon), Setting{"window"}));
  if (colon == std::string_view::npos) return window;
  const Phrase what{Setting{"window"}, " ", name_of(window.type)};
  const auto parameter = parameter_of(window.type);
  if (!parameter) throw UsageError({what, " takes no parameter."});
  window.parameter = parse_number(text.substr(colon + 1), what, parameter->low, parameter->high);
  return window;
}

std::string to_string(const Window& window) {
  return parameter_of(window.type) ? fmt::format("{}:{}", name_of(window.type), window.parameter)
                                   : name_of(window.type);
}

std::vector<double> make_window(const Window& window, int size) {
  const int points = window.symmetric ? size : size + 1;
  std::vector<double> weights(points);
  if (window.type == WindowType::chebyshev) {
    weights = chebyshev(points, window.parameter);
  } else {
    for (int n = 0; 2 * n < points; ++n) {
      weights[n] = weights[points - 1 - n] = weight(window, 1 - 2.0 * n / (points - 1), points, size);
    }
  }
  weights.resize(size);
  return weights;
}

double noise_bandwidth_bins(const std::vector<double>& weights) {
  return static_cast<double>(weights.size()) *
         std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) /
         std::pow(std::accumulate(weights.begin(), weights.end(), 0.0), 2);
}

}  // namespace hopscope
