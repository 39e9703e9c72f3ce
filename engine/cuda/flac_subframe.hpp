#pragma once

#include <array>
#include <type_traits>

#include "engine/cuda/flac_bits.hpp"

/// One channel of one FLAC packet, as RFC 9639 describes it in section 9.2.
///
/// The threads of a warp each decode their own, and should all do the same thing at the same time. So the four kinds of
/// subframe are brought to one form: some samples as they are, and then residuals that are added to a prediction.
namespace hopscope::flac {

/// What `flac -8` and the format's streamable subset use at most, up to 48 kHz.
constexpr int most_order = 12;

/// Four samples, which a GPU stores at once.
struct alignas(16) Quad {
  std::array<std::int32_t, 4> samples;
};

/// For up to 31 bits.
HOPSCOPE_HOST_DEVICE inline bool fits_in_bits(std::int32_t sample, int bits) {
  return (static_cast<std::uint32_t>(sample) + (1U << (bits - 1))) >> bits == 0;
}

/// The first is for the latest sample.
using Weights = std::array<std::int32_t, most_order>;

/// A linear predictor that keeps the sums which later samples will need, and so never has to move its history along.
/// Sum is a signed integer that no valid samples overflow. With others it wraps round.
template <class Sum>
class Predictor {
 public:
  HOPSCOPE_HOST_DEVICE Predictor(const Weights& weights, int shift) : weights_(weights), shift_(shift) {}

  HOPSCOPE_HOST_DEVICE std::uint32_t next() const { return static_cast<Sum>(sums_[0]) >> shift_; }
  HOPSCOPE_HOST_DEVICE void add(std::int32_t sample) {
    for (int tap = 0; tap < most_order; ++tap) {
      const Unsigned product = static_cast<Unsigned>(weights_[tap]) * static_cast<Unsigned>(sample);
      sums_[tap] = product + (tap + 1 < most_order ? sums_[tap + 1] : 0);
    }
  }

 private:
  using Unsigned = std::make_unsigned_t<Sum>;

  Weights weights_;
  int shift_;
  std::array<Unsigned, most_order> sums_ = {};
};

class Subframe {
 public:
  /// The reader is at its start. `bits` is from 8 to 25.
  HOPSCOPE_HOST_DEVICE Subframe(BitReader reader, int frames, int bits)
      : reader_(reader), frames_(frames), bits_(bits) {}

  /// False where it is malformed or unusual. Either way it writes no more than its frames, rounded up to whole quads.
  HOPSCOPE_HOST_DEVICE bool decode(Quad* out) {
    if (!read_header()) return false;
    std::int64_t total_weight = 0;
    for (const std::int32_t weight : weights_) total_weight += weight < 0 ? -weight : weight;
    // Encoders see to it that 16-bit sound needs only 32 bits, which take a third of the instructions.
    if (total_weight << bits_ < std::int64_t{1} << 32) {
      restore_samples<std::int32_t>(out);
    } else {
      restore_samples<std::int64_t>(out);
    }
    return is_valid_ && !reader_.is_past_end();
  }

  /// Once it is decoded, where it ends.
  HOPSCOPE_HOST_DEVICE BitReader reader() const { return reader_; }

 private:
  static constexpr int constant_kind = 0;
  static constexpr int verbatim_kind = 1;
  static constexpr int first_fixed_kind = 8;
  static constexpr int last_fixed_kind = 12;
  static constexpr int first_fitted_kind = 32;

  template <class Sum>
  HOPSCOPE_HOST_DEVICE void restore_samples(Quad* out) {
    Predictor<Sum> predictor(weights_, shift_);
    for (int first = 0; first < frames_ && is_valid_; first += 4) {
      Quad quad = take_values(first);
      for (int index = 0; index < 4; ++index) {
        const int frame = first + index;
        const auto sample =
            static_cast<std::int32_t>(quad.samples[index] + (frame < plain_frames_ ? 0 : predictor.next()));
        is_valid_ &= fits_in_bits(sample, bits_) || frame >= frames_;
        predictor.add(sample);
        quad.samples[index] = sample << wasted_bits_;
      }
      out[first / 4] = quad;
    }
  }

  /// Leaves the reader at the first plain sample.
  HOPSCOPE_HOST_DEVICE bool read_header() {
    const int kind = reader_.take(7);
    const std::uint32_t wasted_bits = reader_.take(1) == 0 ? 0 : reader_.take_unary() + 1;
    if (wasted_bits >= static_cast<std::uint32_t>(bits_)) return false;
    wasted_bits_ = static_cast<int>(wasted_bits);
    value_bits_ = bits_ -= wasted_bits_;

    if (kind == constant_kind || kind == verbatim_kind) {
      // A constant is one plain sample, and a prediction that nothing changes.
      run_end_ = plain_frames_ = kind == constant_kind ? 1 : frames_;
      weights_[0] = 1;
      return true;
    }
    const bool is_fixed = kind >= first_fixed_kind && kind <= last_fixed_kind;
    const int order = is_fixed ? kind - first_fixed_kind : kind - first_fitted_kind + 1;
    if ((!is_fixed && order < 1) || order > most_order || order >= frames_) return false;
    run_end_ = plain_frames_ = order;

    BitReader after_plain = reader_;
    after_plain.skip(order * bits_);
    if (is_fixed) use_fixed_weights(order);
    return (is_fixed || read_weights(order, after_plain)) && read_partitioning(order, after_plain);
  }

  /// They continue a polynomial, and so are binomial coefficients of alternating sign.
  HOPSCOPE_HOST_DEVICE void use_fixed_weights(int order) {
    int weight = order;
    for (int tap = 0; tap < last_fixed_kind - first_fixed_kind; ++tap) {
      weights_[tap] = weight;
      weight = -weight * (order - tap - 1) / (tap + 2);
    }
  }

  HOPSCOPE_HOST_DEVICE bool read_weights(int order, BitReader& reader) {
    constexpr int forbidden_bits = 16;
    const int weight_bits = reader.take(4) + 1;
    shift_ = reader.take_signed(5);
    for (int tap = 0; tap < most_order; ++tap) weights_[tap] = reader.take_signed(tap < order ? weight_bits : 0);
    return weight_bits != forbidden_bits && shift_ >= 0;
  }

  HOPSCOPE_HOST_DEVICE bool read_partitioning(int order, BitReader& reader) {
    const int method = reader.take(2);
    const int partitions = 1 << reader.take(4);
    parameter_bits_ = 4 + method;
    partition_frames_ = frames_ / partitions;
    residuals_place_ = reader.place();
    return method <= 1 && frames_ % partitions == 0 && partition_frames_ >= order;
  }

  /// The first partition counts the plain samples among its own, and so may be empty.
  HOPSCOPE_HOST_DEVICE void start_partition(int frame) {
    if (parameter_bits_ == 0) {  // A constant.
      value_bits_ = 0;
      run_end_ = frames_;
      return;
    }
    const bool is_first = residuals_place_ != 0;
    if (is_first) reader_.go_to(residuals_place_);
    residuals_place_ = 0;
    run_end_ = (is_first ? 0 : frame) + partition_frames_;
    value_bits_ = reader_.take(parameter_bits_);
    is_rice_ = value_bits_ != (1 << parameter_bits_) - 1;
    if (!is_rice_) value_bits_ = reader_.take(5);
  }

  /// Those of four frames, and zeros past the last.
  HOPSCOPE_HOST_DEVICE Quad take_values(int first) {
    while (first == run_end_) start_partition(first);
    Quad quad{};
    if (is_rice_ && first + 4 <= run_end_ && take_short_rice_codes(quad)) return quad;
    for (int frame = first; frame < first + 4; ++frame) {
      while (frame == run_end_ && frame < frames_) start_partition(frame);
      quad = {{quad.samples[1], quad.samples[2], quad.samples[3], frame < frames_ ? take_value() : 0}};
    }
    return quad;
  }

  /// The usual case, without a branch. Where a code is longer than 32 bits, it takes none and returns false.
  HOPSCOPE_HOST_DEVICE bool take_short_rice_codes(Quad& quad) {
    BitReader reader = reader_;
    int longest = 0;
    for (std::int32_t& value : quad.samples) {
      const std::uint32_t bits = reader.peek();
      const int high = leading_zeros(bits | 1);
      const int length = (bits == 0 ? 32 : high) + 1 + value_bits_;
      value = rice_value(high, top_bits(bits << high << 1, value_bits_));
      reader.skip(length);
      longest = length > longest ? length : longest;
    }
    if (longest <= 32) reader_ = reader;
    return longest <= 32;
  }

  HOPSCOPE_HOST_DEVICE std::int32_t take_value() {
    if (!is_rice_) return reader_.take_signed(value_bits_);
    const std::uint32_t high = reader_.take_unary();
    is_valid_ &= !reader_.is_past_end() && high >> (31 - value_bits_) == 0;
    return rice_value(high, reader_.take(value_bits_));
  }

  HOPSCOPE_HOST_DEVICE std::int32_t rice_value(std::uint32_t high, std::uint32_t low) const {
    const std::uint32_t folded = high << value_bits_ | low;  // The lowest bit is the sign.
    return static_cast<std::int32_t>(folded >> 1 ^ (0U - folded % 2));
  }

  BitReader reader_;
  int frames_;
  int bits_;  ///< Of a sample, without the wasted ones.
  int wasted_bits_ = 0;
  int plain_frames_ = 0;  ///< So many come first, with no prediction.
  Weights weights_ = {};
  int shift_ = 0;  ///< Of the weighted sum.
  bool is_valid_ = true;

  int parameter_bits_ = 0;  ///< 0 where there are no residuals.
  int partition_frames_ = 0;
  std::uint32_t residuals_place_ = 0;  ///< 0 once the reader has gone there.

  // How values are coded until the frame run_end_.
  int run_end_ = 0;
  bool is_rice_ = false;
  int value_bits_ = 0;  ///< All of them, or the low ones of a Rice code.
};

}  // namespace hopscope::flac
