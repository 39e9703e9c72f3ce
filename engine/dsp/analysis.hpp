#pragma once

#include <cstdint>
#include <string>

#include "engine/base/frequency_axis.hpp"
#include "engine/dsp/window.hpp"

namespace hopscope {

enum class Method { stft, reassigned, multitaper, multires, adaptive };
enum class Interpolation { smooth, none };
enum class Unit { dbfs, psd };
enum class Pool { max, mean };
template <>
struct EnumNames<Method> {
  static constexpr std::array names{"stft", "reassigned", "multitaper", "multires", "adaptive"};
};
template <>
struct EnumNames<Interpolation> {
  static constexpr std::array names{"smooth", "none"};
};
template <>
struct EnumNames<Unit> {
  static constexpr std::array names{"dbfs", "psd"};
};
template <>
struct EnumNames<Pool> {
  static constexpr std::array names{"max", "mean"};
};

/// Everything that decides the numbers, apart from the signal and the view. Lengths are in samples.
struct Analysis {
  static constexpr std::int64_t auto_hop = 0;

  Window window;
  int size = 2048;
  std::int64_t hop = auto_hop;
  int padded_size = 0;  ///< The FFT's length, or 0 for no padding.
  bool centered = true;
  Method method = Method::stft;
  double nw = 4;  ///< The method's parameter: multitaper's time-bandwidth product.
  Unit unit = Unit::dbfs;
  Pool pool = Pool::max;

  int fft_size() const { return padded_size > 0 ? padded_size : size; }
  int bins(const FrequencyAxis& axis) const { return axis.bins(fft_size()); }
  /// The hop where no picture asks for a finer one.
  std::int64_t nominal_hop() const { return hop == auto_hop ? size / 4 : hop; }
  /// The hop for a picture. Reassignment lands on the pixel grid, so it always needs a frame per pixel.
  std::int64_t hop_for(double samples_per_pixel) const;
  /// FFTs per frame.
  int taper_count() const;
  /// Another size with the same overlap and padding ratio.
  Analysis resized(int new_size) const;
  /// The same settings for the plain STFT.
  Analysis plain() const;

  bool operator==(const Analysis&) const = default;
};

/// Throws UsageError, naming the option, for values or combinations that have no meaning.
void validate(const Analysis& analysis);

/// "multitaper:4" or "stft".
std::string method_text(const Analysis& analysis);
/// One line for a figure: "hann, size 2048 (42.7 ms), hop 512 (10.7 ms), max".
std::string describe(const Analysis& analysis, std::int64_t hop, double rate_hz);
const char* unit_label(Unit unit);

}  // namespace hopscope
