#include "engine/settings/option_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"

namespace hopscope {

bool is_a_time(std::string_view length) {
  return length.ends_with('s') || (to_quantity(length, Quantity::time) && !to_number(length));
}

std::int64_t parse_length(std::string_view text, const Setting& setting, double rate_hz, std::int64_t low,
                          std::int64_t high) {
  if (!is_a_time(text)) return parse_whole_quantity(text, Quantity::samples, setting, low, high);

  const auto time = to_quantity(text, Quantity::time);
  if (!time || *time <= 0) {
    throw UsageError({setting, fmt::format(" needs samples or a time such as 25ms, not '{}'.", text)});
  }
  if (rate_hz == 0) return low;

  // 25 ms at 44.1 kHz is 1102.5 samples, and must round up whatever its last bit is.
  const double samples = std::round(*time * rate_hz * (1 + 1e-14));
  if (samples < static_cast<double>(low) || samples > static_cast<double>(high)) {
    throw UsageError({setting, fmt::format(" {} is {:g} samples at {:g} Hz; it must be from {} to {}.", text, samples,
                                           rate_hz, low, high)});
  }
  return static_cast<std::int64_t>(samples);
}

void parse_interval(std::string_view text, Quantity quantity, const Setting& setting, double lowest, double highest,
                    double& low, double& high) {
  const auto ends = split(text, ':');
  if (ends.size() != 2) {
    throw UsageError({setting, fmt::format(" needs two numbers with a colon between them, not '{}'.", text)});
  }
  if (!ends[0].empty()) low = parse_quantity(ends[0], quantity, setting, lowest, highest);
  if (ends[1].empty()) return;

  high = parse_quantity(ends[1], quantity, setting, lowest, highest);
  const double narrowest = std::max(1e-9, 1e-12 * std::abs(high));  // Pixels must still differ in a double.
  if (high - low < narrowest) throw UsageError({setting, fmt::format(" must run from low to high, not '{}'.", text)});
}

std::int64_t parse_overlap_as_hop(std::string_view text, int size) {
  constexpr double lowest_percent = -1e4;
  const bool has_sign = text.ends_with('%');
  const auto percent = to_number(has_sign ? text.substr(0, text.size() - 1) : text);
  const bool may_be_fraction = percent && !has_sign && *percent > 0 && *percent < 1;  // 0.75 is not 0.75 %.
  if (!percent || *percent < lowest_percent || *percent >= 100 || may_be_fraction) {
    throw UsageError({Setting{"overlap"}, fmt::format(" needs a percentage below 100, such as 75%, not '{}'.", text)});
  }
  return std::max<std::int64_t>(1, std::llround(size * (1 - *percent / 100)));
}

int parse_fft_size(std::string_view text, int size) {
  const Setting setting{"fft-size"};
  if (!text.ends_with('x')) {
    return static_cast<int>(
        parse_whole_quantity(text, Quantity::samples, setting, limits::min_size, limits::max_fft_size));
  }

  constexpr int largest_multiple = limits::max_fft_size / limits::min_size;
  const double fft_size =
      std::round(size * parse_number(text.substr(0, text.size() - 1), setting, 1, largest_multiple));
  if (fft_size > limits::max_fft_size) {
    throw UsageError(
        {setting, fmt::format(" must be from the size ({}) to {}, not {:.0f}.", size, limits::max_fft_size, fft_size)});
  }
  return static_cast<int>(fft_size);
}

void parse_method(std::string_view text, Analysis& analysis) {
  const auto colon = text.find(':');
  analysis.method = parse_enum<Method>(text.substr(0, colon), Setting{"method"});
  if (colon == std::string_view::npos) return;

  const Phrase subject{Setting{"method"}, " ", name_of(analysis.method)};
  const auto& parameter = method_info(analysis.method).parameter;
  if (!parameter) throw UsageError({subject, " takes no parameter."});
  analysis.nw = parse_number(text.substr(colon + 1), subject, parameter->low, parameter->high);
}

std::optional<DbRange> parse_db_range(std::string_view text) {
  constexpr double widest_db = 400;
  if (text == "auto") return std::nullopt;
  if (text.starts_with(':') || text.ends_with(':')) {
    throw UsageError({Setting{"db"}, " needs both ends, such as -90:0, or auto."});
  }
  DbRange range;
  parse_interval(text, Quantity::level, Setting{"db"}, -widest_db, widest_db, range.low, range.high);
  return range;
}

}  // namespace hopscope
