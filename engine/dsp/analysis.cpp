#include "engine/dsp/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/dsp/format.hpp"
#include "engine/dsp/methods.hpp"

namespace hopscope {

std::int64_t Analysis::hop_for(double samples_per_pixel) const {
  if (hop != auto_hop && !method_info(method).reassigns) return hop;
  return static_cast<std::int64_t>(std::clamp(samples_per_pixel + 1e-6, 1.0, static_cast<double>(nominal_hop())));
}

int Analysis::taper_count() const { return method_info(method).taper_count(*this); }

Analysis Analysis::plain() const {
  Analysis result = *this;
  result.method = Method::stft;
  return result;
}

Analysis Analysis::resized(int new_size) const {
  Analysis result = *this;
  result.size = std::clamp(new_size, limits::min_size, limits::max_size);
  const auto scaled = [&](std::int64_t length, std::int64_t low, std::int64_t high) {
    return std::clamp<std::int64_t>(std::llround(static_cast<double>(length) * result.size / size), low, high);
  };
  if (hop != auto_hop) result.hop = scaled(hop, 1, limits::max_hop);
  if (padded_size > 0) result.padded_size = static_cast<int>(scaled(padded_size, result.size, limits::max_fft_size));
  return result;
}

void validate(const Analysis& analysis) {
  if (analysis.size < limits::min_size || analysis.size > limits::max_size) {
    throw UsageError({Setting{"size"}, fmt::format(" must be from {} to {} samples, not {}.", limits::min_size,
                                                   limits::max_size, analysis.size)});
  }
  if (analysis.hop < 0 || analysis.hop > limits::max_hop) {
    throw UsageError(
        {Setting{"hop"}, fmt::format(" must be from 1 to {} samples, not {}.", limits::max_hop, analysis.hop)});
  }
  if (analysis.fft_size() < analysis.size || analysis.fft_size() > limits::max_fft_size) {
    throw UsageError({Setting{"fft-size"}, fmt::format(" must be from the size ({}) to {}, not {}.", analysis.size,
                                                       limits::max_fft_size, analysis.fft_size())});
  }
  method_info(analysis.method).validate(analysis);
}

std::string method_text(const Analysis& analysis) {
  const char* name = name_of(analysis.method);
  return method_info(analysis.method).parameter ? fmt::format("{}:{}", name, analysis.nw) : name;
}

std::string describe(const Analysis& analysis, std::int64_t hop, double rate_hz) {
  std::string text = analysis == analysis.plain() ? "" : method_text(analysis) + ", ";
  if (method_info(analysis.method).uses_window) {
    text += to_string(analysis.window) + (analysis.window.symmetric ? " (symmetric), " : ", ");
  }
  text += fmt::format("size {} ({}), hop {} ({})", analysis.size, format_duration(analysis.size / rate_hz), hop,
                      format_duration(static_cast<double>(hop) / rate_hz));
  if (analysis.fft_size() != analysis.size) text += fmt::format(", FFT {}", analysis.fft_size());
  return fmt::format("{}, {}", text, name_of(analysis.pool));
}

const char* unit_label(Unit unit) { return unit == Unit::dbfs ? "dBFS" : "dB FS²/Hz"; }

}  // namespace hopscope
