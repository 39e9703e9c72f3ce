// Reassignment moves each bin's power to its instantaneous frequency and group delay. The back ends find both from
// three transforms of a frame; reassignment.hpp has where the power lands.

#include <cmath>
#include <numeric>

#include "engine/dsp/methods.hpp"

namespace hopscope {
namespace {

void validate_reassigned(const Analysis& analysis) {
  if (analysis.unit == Unit::psd) {
    throw UsageError({Setting{"method"}, " reassigned gathers power into lines, which have no density; use ",
                      Setting{"unit"}, " dbfs."});
  }
  if (analysis.window.type == WindowType::rectangular) {
    throw UsageError(
        {Setting{"method"}, " reassigned needs the window's slope, and ", Setting{"window"}, " rectangular has none."});
  }
}

/// The window, its slope per sample, and the window times the offset from the frame's position in samples.
TaperShapes reassignment_tapers(const Analysis& analysis, double /*rate_hz*/, const std::stop_token& /*stop*/) {
  const int size = analysis.size;
  const auto window = make_window(analysis.window, size);
  const auto weight_at = [&](int n) { return n >= 0 && n < size ? window[n] : 0.0; };
  const double middle = analysis.centered ? std::floor(size / 2.0) : size / 2.0;

  std::vector<double> slope(size);
  std::vector<double> timed(size);
  for (int n = 0; n < size; ++n) {
    slope[n] = (weight_at(n + 1) - weight_at(n - 1)) / 2;
    timed[n] = window[n] * (n - middle);
  }

  // All of a tone's bins add up in one place, so their sum is what must read the tone's level.
  const double energy = std::inner_product(window.begin(), window.end(), window.begin(), 0.0);
  return {.shapes = {window, slope, timed}, .power_scale = 4 / (energy * analysis.fft_size())};
}

}  // namespace

MethodInfo reassigned_method() {
  return {.purpose = "sharpens lines",
          .has_frame_spectra = false,
          .reassigns = true,
          .validate = validate_reassigned,
          .taper_count = [](const Analysis&) { return 3; },
          .tapers = reassignment_tapers};
}

}  // namespace hopscope
