#include "engine/audio/decoders/flac_check.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "engine/base/errors.hpp"

namespace hopscope {
namespace {

/// FLAC's checksum is the remainder by a polynomial that divides x^32767 + 1. So bytes this far apart count alike, and
/// a long stream can be folded onto one period by exclusive or.
constexpr std::int64_t checksum_period_bytes = 32767;
constexpr std::int64_t piece_bytes = 8 * checksum_period_bytes;

constexpr std::string_view sync_code = "\xFF\xF8";
constexpr std::size_t number_offset = 4;
constexpr std::int64_t longest_header_start = number_offset + 6;

void fold(std::string_view bytes, std::string& period) {
  for (std::size_t first = 0; first < bytes.size(); first += period.size()) {
    const std::string_view part = bytes.substr(first, period.size());
    std::ranges::transform(part, period, period.begin(), std::bit_xor<char>());
  }
}

/// Each packet ends in its own checksum, which makes that of any row of whole packets zero.
bool has_zero_checksum(std::string_view bytes) {
  constexpr unsigned polynomial = 0x18005;
  unsigned remainder = 0;
  for (const unsigned char byte : bytes) {
    remainder ^= byte << 8U;
    for (int bit = 0; bit < 8; ++bit) remainder = (remainder << 1U) ^ (remainder >= 0x8000 ? polynomial : 0);
  }
  return remainder == 0;
}

/// It is coded as in UTF-8: the first byte's leading ones count the bytes.
std::int64_t packet_number(std::string_view header) {
  if (header.size() <= number_offset) return -1;
  const auto first = static_cast<unsigned char>(header[number_offset]);
  const int ones = std::countl_one(first);
  std::int64_t number = first & (0x7F >> ones);
  for (const char byte : header.substr(number_offset + 1, std::max(0, ones - 1))) number = number << 6 | (byte & 0x3F);
  return number;
}

}  // namespace

bool holds_intact_packets(const Splice& stream, Range bytes, Range packet_numbers, const std::stop_token& stop) {
  std::string period(checksum_period_bytes, '\0');
  std::string buffer;
  std::int64_t next_number = packet_numbers.begin;
  for (auto start = bytes.begin; start < bytes.end; start += piece_bytes) {
    throw_if_stopped(stop);
    buffer.resize(std::min(piece_bytes + longest_header_start, bytes.end - start));
    stream.read(start, buffer.data(), std::ssize(buffer));
    const std::string_view piece = buffer;
    fold(piece.substr(0, piece_bytes), period);

    // Only the numbers show a packet that is gone whole. Sound may look like a sync code, but hardly like one with the
    // next number.
    for (auto at = piece.find(sync_code); at < piece_bytes; at = piece.find(sync_code, at + 1)) {
      if (next_number < packet_numbers.end && packet_number(piece.substr(at)) == next_number) ++next_number;
    }
  }
  return next_number == packet_numbers.end && has_zero_checksum(period);
}

}  // namespace hopscope
