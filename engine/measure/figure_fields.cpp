#include "engine/measure/figure_fields.hpp"

#include <algorithm>
#include <numbers>

#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {
using Kind = FigureField::Kind;
using Of = const SoundFigures&;

constexpr auto fields = std::to_array<FigureField>({
    {"start_s", "Start", Kind::moment, "s", [](Of f) { return f.box.start_s; }},
    {"end_s", "End", Kind::moment, "s", [](Of f) { return f.box.end_s; }},
    {"duration_s", "Duration", Kind::seconds, "s", [](Of f) { return f.box.duration_s(); }},
    {"low_hz", "Low", Kind::hertz, "Hz", [](Of f) { return f.box.low_hz; }},
    {"high_hz", "High", Kind::hertz, "Hz", [](Of f) { return f.box.high_hz; }},
    {"bandwidth_hz", "Bandwidth", Kind::hertz, "Hz", [](Of f) { return f.box.high_hz - f.box.low_hz; }},
    {"peak_hz", "Peak", Kind::hertz, "Hz", [](Of f) { return f.peak.hz; }},
    {"peak_dbfs", "Peak level", Kind::other, "dBFS", [](Of f) { return f.peak.dbfs; }},
    {"peak_s", "Peak time", Kind::moment, "s", [](Of f) { return f.peak_s; }},
    {"band_dbfs", "In-band power", Kind::other, "dBFS", [](Of f) { return f.band_dbfs; }},
    {"centroid_hz", "Centroid", Kind::hertz, "Hz", [](Of f) { return f.centroid_hz; }},
    {"freq_5_hz", "Frequency 5 %", Kind::hertz, "Hz", [](Of f) { return f.energy_hz[0]; }},
    {"freq_25_hz", "Frequency 25 %", Kind::hertz, "Hz", [](Of f) { return f.energy_hz[1]; }},
    {"freq_50_hz", "Frequency 50 %", Kind::hertz, "Hz", [](Of f) { return f.energy_hz[2]; }},
    {"freq_75_hz", "Frequency 75 %", Kind::hertz, "Hz", [](Of f) { return f.energy_hz[3]; }},
    {"freq_95_hz", "Frequency 95 %", Kind::hertz, "Hz", [](Of f) { return f.energy_hz[4]; }},
    {"bandwidth_90_hz", "Bandwidth 90 %", Kind::hertz, "Hz", [](Of f) { return f.energy_hz[4] - f.energy_hz[0]; }},
    {"time_5_s", "Time 5 %", Kind::moment, "s", [](Of f) { return f.energy_s[0]; }},
    {"time_25_s", "Time 25 %", Kind::moment, "s", [](Of f) { return f.energy_s[1]; }},
    {"time_50_s", "Time 50 %", Kind::moment, "s", [](Of f) { return f.energy_s[2]; }},
    {"time_75_s", "Time 75 %", Kind::moment, "s", [](Of f) { return f.energy_s[3]; }},
    {"time_95_s", "Time 95 %", Kind::moment, "s", [](Of f) { return f.energy_s[4]; }},
    {"duration_90_s", "Duration 90 %", Kind::seconds, "s", [](Of f) { return f.energy_s[4] - f.energy_s[0]; }},
    {"start_hz", "Start frequency", Kind::hertz, "Hz", [](Of f) { return f.start_hz; }},
    {"end_hz", "End frequency", Kind::hertz, "Hz", [](Of f) { return f.end_hz; }},
    {"snr_db", "SNR", Kind::other, "dB", [](Of f) { return f.snr_db; }},
    {"entropy_bits", "Entropy", Kind::other, "bits", [](Of f) { return f.entropy_bits; }},
    {"rms_db", "RMS level", Kind::level, "", [](Of f) { return f.rms_db; }},
    {"sample_peak_db", "Sample peak", Kind::level, "", [](Of f) { return f.sample_peak_db; }},
    {"clipped_samples", "Clipped samples", Kind::other, "",
     [](Of f) { return static_cast<double>(f.clipped_samples); }},
    {"thd_percent", "THD", Kind::other, "%", [](Of f) { return f.thd_percent; }},
    {"peak_amplitude", "Peak amplitude", Kind::amplitude, "",
     [](Of f) { return (f.is_complex ? 1 : std::numbers::sqrt2) * f.amplitude_of(f.peak_level_db()); }},
    {"rms", "RMS", Kind::amplitude, "",
     [](Of f) { return f.amplitude_of(f.rms_db + (f.rms_db > floor_db ? offset_db_of(f.calibration) : 0)); }},
});

}  // namespace

double FigureField::of(const SoundFigures& figures, double file_start_s) const {
  const auto further = std::ranges::find(figures.further, this, [](const auto& one) { return one.first; });
  double value = further != figures.further.end() ? further->second : NAN;
  if (raw != nullptr) value = raw(figures);
  if (kind == Kind::level && value > floor_db) return value + offset_db_of(figures.calibration);
  return kind == Kind::moment ? value - file_start_s : value;
}

int FigureField::decimals_for(double value, double rate_hz) const {
  if (kind == Kind::moment || kind == Kind::seconds) return decimals_of_seconds(rate_hz);
  if (kind == Kind::hertz) return decimals_of_hertz(rate_hz);
  if (kind != Kind::amplitude || !std::isnormal(value)) return decimals();
  return std::clamp(5 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 15);
}

std::string FigureField::unit_under(const std::string& level_unit, const std::string& amplitude_unit) const {
  if (kind == Kind::amplitude) return amplitude_unit;
  if (kind == Kind::level) return level_unit;
  // These are scaled so that a sine reads its amplitude.
  const bool is_measured = amplitude_unit.empty() || level_unit == level_unit_of(nullptr, amplitude_unit);
  return is_measured && unit == std::string_view("dBFS") ? level_unit + " peak" : unit;
}

std::span<const FigureField> figure_fields() { return fields; }

const FigureField* find_figure_field(std::string_view name) {
  const auto* const found = std::ranges::find(fields, name, &FigureField::name);
  return found == fields.end() ? nullptr : found;
}

}  // namespace hopscope
