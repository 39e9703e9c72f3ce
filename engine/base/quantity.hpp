#pragma once

#include "engine/base/text.hpp"

namespace hopscope {

/// What a number is of, which decides the units that may follow it. Without one it is in Hz, seconds, dB or samples.
enum class Quantity {
  frequency,  ///< Hz, kHz or k, MHz.
  time,       ///< s, ms, us or µs, min, h.
  level,      ///< dB, dBFS.
  samples,    ///< k, for 1024.
};

/// "1.5 kHz", "90s", "−6dB". Nothing for any other unit.
std::optional<double> to_quantity(std::string_view text, Quantity quantity);
/// Within [low, high]; otherwise a UsageError that starts with `what`.
double parse_quantity(std::string_view text, Quantity quantity, const Phrase& what, double low, double high);
std::int64_t parse_whole_quantity(std::string_view text, Quantity quantity, const Phrase& what, std::int64_t low,
                                  std::int64_t high);

}  // namespace hopscope
