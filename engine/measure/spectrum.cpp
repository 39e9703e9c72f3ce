#include "engine/measure/spectrum.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/limits.hpp"
#include "engine/base/table.hpp"
#include "engine/dsp/rows.hpp"

namespace hopscope {
namespace {

/// Whether the levels fall this far on one side of a peak before they rise above it.
bool falls_away(const std::vector<float>& levels, std::int64_t peak, int direction, float by_db) {
  for (auto index = peak + direction; index >= 0 && index < std::ssize(levels); index += direction) {
    if (levels[index] > levels[peak]) return false;
    if (levels[index] <= levels[peak] - by_db) return true;
  }
  return false;
}

}  // namespace

Range Spectrum::between(double low_hz, double high_hz) const {
  return steps_between(low_hz - first_hz, high_hz - first_hz, step_hz).within({0, std::ssize(levels_db)});
}

std::optional<float> Spectrum::level_at(double hz) const {
  const std::int64_t index = std::llround((hz - first_hz) / step_hz);
  return index >= 0 && index < std::ssize(levels_db) ? std::optional(levels_db[index]) : std::nullopt;
}

std::vector<Spectrum::Top> Spectrum::tops(double low_hz, double high_hz) const {
  constexpr float prominence_db = 10;
  std::vector<Top> found;
  const Range range = between(low_hz, high_hz).within({1, std::ssize(levels_db) - 1});
  if (range.empty()) return found;
  const auto highest =
      std::max_element(levels_db.begin() + range.begin, levels_db.begin() + range.end) - levels_db.begin();
  for (auto index = range.begin; index < range.end; ++index) {
    const double below = levels_db[index - 1];
    const double own = levels_db[index];
    const double above = levels_db[index + 1];
    if (own <= below || own < above) continue;
    const bool stands_out =
        falls_away(levels_db, index, -1, prominence_db) && falls_away(levels_db, index, 1, prominence_db);
    if (!stands_out && index != highest) continue;

    // Hann's main lobe is nearest to a parabola at this power of the amplitude.
    constexpr double exponent = 0.23;
    const double low = std::pow(10, exponent * (below - own) / 20);
    const double high = std::pow(10, exponent * (above - own) / 20);
    const double offset = (low - high) / (2 * (low - 2 + high));
    found.push_back({hz_of(index) + offset * step_hz, own + 20 / exponent * std::log10(1 + (high - low) * offset / 4)});
  }
  std::ranges::stable_sort(found, std::greater(), &Top::db);
  return found;
}

int steps_per_bin(const Analysis& analysis, double rate_hz, const Viewport& view, int width_px) {
  constexpr double least_bin_px = 6;
  constexpr int steps = 8;
  const double bins = (view.high_hz - view.low_hz) * analysis.fft_size() / rate_hz;
  return bins * least_bin_px < width_px && analysis.fft_size() <= limits::max_fft_size / steps ? steps : 1;
}

Analysis with_steps(Analysis analysis, int steps_per_bin) {
  if (steps_per_bin > 1) analysis.padded_size = steps_per_bin * analysis.fft_size();
  return analysis;
}

std::string spectrum_table(const Measurement& measurement, double low_hz, double high_hz, Channel channel,
                           const LevelScale& scale) {
  const Spectrum mean{
      .levels_db = measurement.mean_levels, .step_hz = measurement.hz_per_bin, .first_hz = measurement.first_bin_hz};
  const BinRange bins = mean.between(low_hz, high_hz);
  std::string table = "hz,mean_db,max_db,channel,level_unit\n";
  const std::string unit = table::quote(scale.label(), ',');
  for (auto bin = bins.begin; bin < bins.end; ++bin)
    table += fmt::format("{},{:.3f},{:.3f},{},{}\n", mean.hz_of(bin), mean.levels_db[bin], measurement.max_levels[bin],
                         to_string(channel), unit);
  return table;
}

}  // namespace hopscope
