#include "engine/dsp/methods.hpp"

#include <cmath>
#include <numeric>

namespace hopscope {

const MethodInfo& method_info(Method method) {
  static const std::array<MethodInfo, EnumNames<Method>::names.size()> table{
      MethodInfo{.purpose = "is the plain spectrogram"}, reassigned_method(), multitaper_method(), multires_method(),
      adaptive_method()};
  return table.at(static_cast<std::size_t>(method));
}

bool suits_its_method(const Analysis& analysis) {
  try {
    method_info(analysis.method).validate(analysis);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

TaperShapes TaperShapes::summed(std::vector<std::vector<double>> shapes, Unit unit, double rate_hz) {
  double tone_gain = 0;
  double energy = 0;
  for (const auto& shape : shapes) {
    tone_gain += std::pow(std::accumulate(shape.begin(), shape.end(), 0.0), 2);
    energy += std::inner_product(shape.begin(), shape.end(), shape.begin(), 0.0);
  }

  // A one-sided density doubles the power; a sine's amplitude is twice its bin's, so its power is four times.
  if (unit == Unit::psd) return {.shapes = std::move(shapes), .power_scale = 2 / (energy * rate_hz), .edge_gain = 0.5F};
  return {.shapes = std::move(shapes), .power_scale = 4 / tone_gain, .edge_gain = 0.25F};
}

TaperShapes MethodInfo::window_taper(const Analysis& analysis, double rate_hz, const std::stop_token& /*stop*/) {
  return TaperShapes::summed({make_window(analysis.window, analysis.size)}, analysis.unit, rate_hz);
}

double MethodInfo::window_line_width_bins(const Analysis& analysis) {
  constexpr int sample_size = 64;  // In bins, the width hardly depends on the size.
  return noise_bandwidth_bins(make_window(analysis.window, sample_size));
}

}  // namespace hopscope
