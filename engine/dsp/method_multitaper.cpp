// Thomson's method sums the powers under several orthogonal tapers, which see noise independently.

#include <fmt/core.h>

#include "engine/dsp/methods.hpp"
#include "engine/dsp/slepian.hpp"

namespace hopscope {
namespace {

void validate_multitaper(const Analysis& analysis) {
  if (2 * analysis.nw >= analysis.size) {
    throw UsageError(
        {Setting{"method"}, fmt::format(" {} needs a size above {}.", method_text(analysis), 2 * analysis.nw)});
  }
}

/// Further tapers would leak.
int slepian_count(const Analysis& analysis) { return static_cast<int>(2 * analysis.nw) - 1; }

TaperShapes slepian_shapes(const Analysis& analysis, double rate_hz, const std::stop_token& stop) {
  return TaperShapes::summed(slepian_tapers(analysis.size, analysis.nw, slepian_count(analysis), stop), analysis.unit,
                             rate_hz);
}

}  // namespace

MethodInfo multitaper_method() {
  return {.purpose = "steadies noise",
          .parameter = WindowParameter{.name = "NW", .low = 1, .high = 16, .usual = Analysis().nw},
          .uses_window = false,
          .validate = validate_multitaper,
          .taper_count = slepian_count,
          .tapers = slepian_shapes,
          .line_width_bins = [](const Analysis& analysis) { return 2 * analysis.nw; }};
}

}  // namespace hopscope
