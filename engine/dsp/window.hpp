#pragma once

#include <string>
#include <vector>

#include "engine/base/text.hpp"

namespace hopscope {

enum class WindowType {
  rectangular,
  bartlett,
  hann,
  hamming,
  blackman,
  blackman_harris,
  nuttall,
  flattop,
  welch,
  parzen,
  kaiser,
  gaussian,
  tukey,
  chebyshev
};
template <>
struct EnumNames<WindowType> {
  static constexpr std::array names{"rectangular",     "bartlett", "hann",    "hamming",  "blackman",
                                    "blackman-harris", "nuttall",  "flattop", "welch",    "parzen",
                                    "kaiser",          "gaussian", "tukey",   "chebyshev"};
};

/// The one number that shapes some windows.
struct WindowParameter {
  const char* name;
  double low;
  double high;
  double usual;
};
std::optional<WindowParameter> parameter_of(WindowType type);

struct Window {
  WindowType type = WindowType::hann;
  double parameter = 0;
  bool symmetric = false;  ///< NumPy's form; otherwise periodic, as SciPy's get_window gives.

  /// `type` with its usual parameter.
  static Window of(WindowType type);
  /// Likewise, keeping the symmetry.
  Window with_type(WindowType other) const { return {other, of(other).parameter, symmetric}; }
  bool operator==(const Window&) const = default;
};

/// "hann" or "kaiser:8.6". Throws UsageError.
Window parse_window(std::string_view text);
std::string to_string(const Window& window);

/// Unscaled weights, with a peak of about 1.
std::vector<double> make_window(const Window& window, int size);

/// The width of the rectangular filter that would pass as much white noise.
double noise_bandwidth_bins(const std::vector<double>& weights);

}  // namespace hopscope
