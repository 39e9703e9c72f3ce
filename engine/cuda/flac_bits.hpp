#pragma once

#include <bit>
#include <cstdint>

#include "engine/base/range.hpp"

/// The bits of a FLAC stream. This also compiles for the CPU, so that it can be tested and fuzzed without a GPU.
namespace hopscope::flac {

/// Bytes that start at a word. Two more words after the last byte must be readable, whatever they hold.
struct Bytes {
  static constexpr int spare_words = 2;

  const std::uint32_t* words = nullptr;
  std::uint32_t size = 0;  ///< Under 2^28, so that places can be counted in bits.

  /// With its first byte at the top.
  HOPSCOPE_HOST_DEVICE std::uint32_t word(std::uint32_t index) const {
#ifdef __CUDA_ARCH__
    return __byte_perm(__ldg(words + index), 0, 0x0123);
#else
    return __builtin_bswap32(words[index]);
#endif
  }
};

HOPSCOPE_HOST_DEVICE inline int leading_zeros(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __clz(static_cast<int>(bits));
#else
  return std::countl_zero(bits);
#endif
}

/// The highest `count` bits, for a count from 0 to 31.
HOPSCOPE_HOST_DEVICE inline std::uint32_t top_bits(std::uint32_t bits, int count) { return bits >> 1 >> (31 - count); }

/// Its only state is a place, so the threads of a warp never part ways to refill a buffer. Past the end it gives
/// meaningless bits, but touches no other memory.
class BitReader {
 public:
  HOPSCOPE_HOST_DEVICE BitReader(Bytes bytes, std::uint32_t first_byte) : bytes_(bytes), place_(8 * first_byte) {}

  HOPSCOPE_HOST_DEVICE std::uint32_t place() const { return place_; }
  HOPSCOPE_HOST_DEVICE bool is_past_end() const { return place_ > 8 * bytes_.size; }
  HOPSCOPE_HOST_DEVICE void go_to(std::uint32_t place) { place_ = place; }
  HOPSCOPE_HOST_DEVICE void skip(int bits) { place_ += bits; }

  /// The next 32 bits.
  HOPSCOPE_HOST_DEVICE std::uint32_t peek() const {
    const std::uint32_t index = place_ / 32 < bytes_.size / 4 ? place_ / 32 : bytes_.size / 4;
    const std::uint64_t pair = std::uint64_t{bytes_.word(index)} << 32 | bytes_.word(index + 1);
    return static_cast<std::uint32_t>(pair << place_ % 32 >> 32);
  }

  // Both for 0 to 31 bits.
  HOPSCOPE_HOST_DEVICE int take(int bits) {
    const std::uint32_t value = top_bits(peek(), bits);
    skip(bits);
    return static_cast<int>(value);
  }
  HOPSCOPE_HOST_DEVICE std::int32_t take_signed(int bits) {
    const std::int32_t value = bits == 0 ? 0 : static_cast<std::int32_t>(peek()) >> (32 - bits);
    skip(bits);
    return value;
  }

  /// Counts zeros, and takes the one after them too.
  HOPSCOPE_HOST_DEVICE std::uint32_t take_unary() {
    const std::uint32_t start = place_;
    while (peek() == 0 && !is_past_end()) skip(32);
    skip(leading_zeros(peek()) + 1);
    return place_ - start - 1;
  }

 private:
  Bytes bytes_;
  std::uint32_t place_;  ///< In bits.
};

/// Whether a header, from one byte to before another, ends in its own CRC-8.
HOPSCOPE_HOST_DEVICE inline bool has_crc8(Bytes bytes, std::uint32_t begin, std::uint32_t end) {
  constexpr int polynomial = 0x107;
  BitReader reader(bytes, begin);
  int remainder = 0;
  for (std::uint32_t byte = begin; byte < end; ++byte) {
    remainder ^= reader.take(8);
    for (int bit = 0; bit < 8; ++bit) remainder = remainder << 1 ^ (remainder >= 0x80 ? polynomial : 0);
  }
  return remainder == 0;
}

/// Whether a packet ends in its own CRC-16. The packet must have some bytes, and lie within those given.
///
/// It does if its bits, as a polynomial, are a multiple of (x + 1)(x^15 + x + 1). The first factor asks for an even
/// number of ones. Modulo the second, x^32 is x^4 + x^2, so a whole word is taken in with a few shifts and no table.
/// Zeros before or after the packet change neither, so its first and last word are only masked.
HOPSCOPE_HOST_DEVICE inline bool has_crc16(Bytes bytes, std::uint32_t begin, std::uint32_t end) {
  const std::uint32_t first = begin / 4;
  const std::uint32_t last = (end - 1) / 4;
  std::uint32_t parity = 0;
  std::uint32_t remainder = 0;
  for (std::uint32_t index = first; index <= last; ++index) {
    std::uint32_t word = bytes.word(index);
    if (index == first) word &= ~0U >> 8 * (begin % 4);
    if (index == last) word &= ~0U << 8 * (3 - (end - 1) % 4);
    parity ^= word;
    const std::uint32_t with_overflow = remainder ^ remainder >> 28 ^ remainder >> 30;
    remainder = word ^ with_overflow << 4 ^ with_overflow << 2;
  }
  while (remainder >> 15 != 0) remainder = (remainder & 0x7FFF) ^ remainder >> 15 ^ remainder >> 15 << 1;
  for (int half = 16; half > 0; half /= 2) parity ^= parity >> half;
  return remainder == 0 && parity % 2 == 0;
}

}  // namespace hopscope::flac
