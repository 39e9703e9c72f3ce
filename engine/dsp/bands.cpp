#include "engine/dsp/bands.hpp"

#include <cmath>

namespace hopscope {
namespace {

/// Bands that are so many tenths of a decade wide, with one centred on 1 kHz.
std::vector<LevelBand> decade_bands(int tenths, double highest_hz, double hz_per_bin) {
  constexpr int lowest_tenth = -60;  // 1 mHz.
  std::vector<LevelBand> bands;
  for (int tenth = lowest_tenth;; tenth += tenths) {
    const auto hz_at = [&](double offset) { return std::pow(10, 3 + (tenth + offset * tenths) / 10); };
    const LevelBand band{hz_at(0), hz_at(-0.5), hz_at(0.5)};
    if (band.high_hz > highest_hz) return bands;
    if (band.high_hz - band.low_hz >= 2 * hz_per_bin) bands.push_back(band);
  }
}

/// Bands of 1 Hz for as long as millidecades would be narrower.
std::vector<LevelBand> hybrid_millidecades(double highest_hz) {
  constexpr int last_whole_hz = 434;
  constexpr int first_millidecade = 2638;
  const auto edge_hz = [](double number) { return std::pow(10, number / 1000); };
  std::vector<LevelBand> bands;
  for (int hz = 0; hz <= last_whole_hz && hz - 0.5 < highest_hz; ++hz)
    bands.push_back({1.0 * hz, std::max(0.0, hz - 0.5), hz == last_whole_hz ? edge_hz(first_millidecade) : hz + 0.5});
  for (int number = first_millidecade; edge_hz(number) < highest_hz; ++number)
    bands.push_back({edge_hz(number + 0.5), edge_hz(number), edge_hz(number + 1)});
  bands.back().high_hz = highest_hz;
  return bands;
}

// The poles of the weightings. C has the first two, each twice, and A all four.
constexpr double lowest_pole_hz = 20.598997;
constexpr double highest_pole_hz = 12194.217;
constexpr std::array poles_of_a_hz{107.65265, 737.86223};

double unscaled_gain(Weighting weighting, double hz) {
  const auto high_pass = [&](double pole_hz) { return hz * hz / (hz * hz + pole_hz * pole_hz); };
  const double c_gain = std::pow(high_pass(lowest_pole_hz) * (1 - high_pass(highest_pole_hz)), 2);
  return weighting == Weighting::c ? c_gain : c_gain * high_pass(poles_of_a_hz[0]) * high_pass(poles_of_a_hz[1]);
}

}  // namespace

std::vector<LevelBand> level_bands(BandSet set, double low_hz, double high_hz, const FrequencyAxis& axis, int size) {
  std::vector<LevelBand> bands;
  if (set == BandSet::broadband) {
    if (low_hz < axis.clamp(high_hz)) bands.push_back({NAN, low_hz, axis.clamp(high_hz)});
    return bands;
  }
  bands = set == BandSet::millidecade
              ? hybrid_millidecades(axis.highest_hz)
              : decade_bands(set == BandSet::octave ? 3 : 1, axis.highest_hz, axis.hz_per_bin(size));
  std::erase_if(bands, [&](const LevelBand& band) {
    constexpr double rounding = 1e-9;
    return band.center_hz < low_hz * (1 - rounding) || axis.clamp(band.center_hz) > high_hz * (1 + rounding);
  });
  return bands;
}

double weighting_gain(Weighting weighting, double hz) {
  return weighting == Weighting::z ? 1 : unscaled_gain(weighting, hz) / unscaled_gain(weighting, 1000);
}

double weighting_phase_rad(Weighting weighting, double hz) {
  if (weighting == Weighting::z) return 0;
  const double of_c = 2 * (std::atan2(lowest_pole_hz, hz) - std::atan2(hz, highest_pole_hz));
  return weighting == Weighting::c ? of_c : of_c + std::atan2(poles_of_a_hz[0], hz) + std::atan2(poles_of_a_hz[1], hz);
}

}  // namespace hopscope
