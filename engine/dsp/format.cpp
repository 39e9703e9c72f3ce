#include "engine/dsp/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/decades.hpp"

namespace hopscope {
namespace {

struct Sexagesimal {
  std::int64_t hours;
  std::int64_t minutes;
  std::string seconds;
};

Sexagesimal sexagesimal(double seconds, int decimals) {
  const std::int64_t per_second = std::llround(std::pow(10, decimals));
  const std::int64_t ticks = std::llround(seconds * static_cast<double>(per_second));
  const std::int64_t whole = ticks / per_second;
  auto text = fmt::format("{:02}", whole % 60);
  if (decimals > 0) text += fmt::format(".{:0{}}", ticks % per_second, decimals);
  return {whole / 3600, whole / 60 % 60, text};
}

}  // namespace

std::string format_duration(double seconds) {
  if (seconds >= 60) return format_minutes(seconds, 0);
  if (seconds >= 0.9995 || seconds == 0) return fmt::format("{:.3g} s", seconds);
  return seconds >= 0.9995e-3 ? fmt::format("{:.3g} ms", seconds * 1e3) : fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string format_time_left(int seconds) {
  if (seconds < 100) return fmt::format("{} s left", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min left", seconds / 60.0)
                        : fmt::format("{:.1f} h left", seconds / 3600.0);
}

std::string format_minutes(double seconds, int decimals) {
  const auto time = sexagesimal(seconds, decimals);
  return time.hours > 0 ? fmt::format("{}:{:02}:{}", time.hours, time.minutes, time.seconds)
                        : fmt::format("{}:{}", time.minutes, time.seconds);
}

std::string format_clock(double seconds, int decimals) {
  const auto time = sexagesimal(seconds, decimals);
  return fmt::format("{:02}:{:02}:{}", time.hours % 24, time.minutes, time.seconds);
}

std::string format_bandwidth(double hz) {
  if (hz >= 999.5e3) return fmt::format("{:.3g} MHz", hz / 1e6);
  return hz >= 999.5 ? fmt::format("{:.3g} kHz", hz / 1e3) : fmt::format("{:.3g} Hz", hz);
}

std::string format_band(double low_hz, double high_hz) {
  const double farthest_hz = std::max(std::abs(low_hz), std::abs(high_hz));
  const auto [unit, unit_hz] =
      farthest_hz >= 1e6 ? std::pair{"MHz", 1e6} : (farthest_hz >= 2e3 ? std::pair{"kHz", 1e3} : std::pair{"Hz", 1.0});
  const double width = (high_hz - low_hz) / unit_hz;
  const int decimals = width > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(width))), 0, 9) : 6;
  const auto text = [&, unit_hz = unit_hz](double hz) {
    return fmt::format("{}{:.{}f}", hz < 0 ? "−" : "", std::abs(hz) / unit_hz, decimals);
  };
  return fmt::format("{}{}{} {}", text(low_hz), low_hz < 0 ? " to " : "–", text(high_hz), unit);
}

std::string format_rate(double hz) {
  if (hz >= 1e6) return fmt::format("{:g} MHz", hz / 1e6);
  return hz >= 1e3 ? fmt::format("{:g} kHz", hz / 1e3) : fmt::format("{:g} Hz", hz);
}

int decimals_of_seconds(double rate_hz) { return std::max(6, static_cast<int>(std::ceil(std::log10(rate_hz) - 1e-9))); }

int decimals_of_hertz(double rate_hz) {
  return std::max(3, 6 - static_cast<int>(std::floor(std::log10(rate_hz) + 1e-9)));
}

std::string format_frequency(double hz, double step_hz) {
  const double finest_hz = hz > 0 && hz < 10 ? power_of_ten(std::floor(std::log10(hz)) - 3) : 0.01;
  const auto decimals =
      static_cast<int>(std::lround(-std::log10(std::clamp(step_hz, std::max(finest_hz, 1e-12), 1000.0))));
  if (std::abs(hz) >= 2e6) return fmt::format("{:.{}f} MHz", hz / 1e6, 6 + decimals);
  if (decimals >= 0) return fmt::format("{:.{}f} Hz", hz, decimals);
  return fmt::format("{:.{}f} kHz", hz / 1000, 3 + decimals);
}

double note_number(double hz, double a4_hz) { return 69 + 12 * std::log2(hz / a4_hz); }

double note_frequency(double number, double a4_hz) { return a4_hz * std::exp2((number - 69) / 12); }

std::string note_name(int number) {
  constexpr std::array names{"C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"};
  const int step = (number % 12 + 12) % 12;
  return fmt::format("{}{}", names.at(step), (number - step) / 12 - 1);
}

std::string format_note(double hz, double a4_hz) {
  if (hz <= 0) return "";
  const double number = note_number(hz, a4_hz);
  const auto nearest = static_cast<int>(std::lround(number));
  return fmt::format("{} {:+}¢", note_name(nearest), std::lround(100 * (number - nearest)));
}

}  // namespace hopscope
