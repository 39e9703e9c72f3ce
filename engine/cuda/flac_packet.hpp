#pragma once

#include "engine/cuda/flac_subframe.hpp"
#include "engine/source/flac_stream.hpp"

/// Finds and decodes the packets of a span, each independently of the others:
///
///     note_packet_at       for each byte
///     decode_packet        for each packet
///     restore_stereo       for each frame of two channels
///
/// They accept only what libFLAC would give the same samples for, and leave all else to it. No bytes can make them read
/// or write outside the span's memory, or loop for longer than it takes to read it.
namespace hopscope::flac {

constexpr int sync_code = 0xFFF8;

/// How a packet's channels are coded. Lower codes count channels that are independent.
enum class Stereo : std::uint32_t { left_side = 8, side_right = 9, mid_side = 10 };

struct PacketNote {
  std::uint32_t first_byte = 0;
  Stereo stereo = {};
};

struct SpanWork {
  Bytes bytes;
  FlacFormat format;
  Range frames;
  PacketNote* packets = nullptr;    ///< Zeros at first.
  std::int32_t* samples = nullptr;  ///< [channel][frame], aligned for a Quad.

  HOPSCOPE_HOST_DEVICE int packet_count() const {
    return static_cast<int>(ceil_div(frames.size(), format.packet_frames));
  }
  /// Samples from one channel to the next.
  HOPSCOPE_HOST_DEVICE std::int64_t pitch() const { return ceil_div(frames.size(), 4) * 4; }
  /// Counted from the span's first.
  HOPSCOPE_HOST_DEVICE Range frames_of(int packet) const {
    const std::int64_t first = std::int64_t{packet} * format.packet_frames;
    return Range{first, first + format.packet_frames}.within({0, frames.size()});
  }
};

inline bool is_usual(const FlacFormat& format) {
  return format.bits >= 8 && format.bits <= 24 && format.packet_frames % 4 == 0;
}

struct PacketHeader {
  int packet = -1;  ///< Counted from the span's first; -1 where there is no header of one of its packets.
  Stereo stereo = {};
  std::uint32_t end_byte = 0;
};

/// It is coded as in UTF-8: the first byte's leading ones count the bytes. -1 where it is not.
HOPSCOPE_HOST_DEVICE inline std::int64_t take_packet_number(BitReader& reader) {
  const int ones = leading_zeros(~reader.peek());
  if (ones == 1 || ones > 6) return -1;
  std::int64_t number = reader.take(8) & 0x7F >> ones;
  for (int byte = 1; byte < ones; ++byte) {
    if (reader.take(2) != 0b10) return -1;
    number = number << 6 | reader.take(6);
  }
  return number;
}

HOPSCOPE_HOST_DEVICE inline int take_frame_count(BitReader& reader, int code) {
  if (code <= 1) return 192 * code;
  if (code <= 5) return 144 << code;
  return code <= 7 ? reader.take(code == 6 ? 8 : 16) + 1 : 1 << code;
}

HOPSCOPE_HOST_DEVICE inline bool suits_format(int channel_code, int bits_code, const FlacFormat& format) {
  const int channels = channel_code < 8 ? channel_code + 1 : (channel_code <= 10 ? 2 : 0);
  const int bits = bits_code <= 2 ? 4 + 4 * bits_code : (bits_code == 3 ? 0 : 4 * bits_code);
  return channels == format.channels && (bits_code == 0 || bits == format.bits);
}

/// RFC 9639, section 9.1.
HOPSCOPE_HOST_DEVICE inline PacketHeader header_at(const SpanWork& span, std::uint32_t byte) {
  BitReader reader(span.bytes, byte);
  if (reader.take(16) != sync_code) return {};
  const int frames_code = reader.take(4);
  const int rate_code = reader.take(4);
  const int channel_code = reader.take(4);
  const int bits_code = reader.take(3);
  if (reader.take(1) != 0 || rate_code == 15 || !suits_format(channel_code, bits_code, span.format)) return {};

  const std::int64_t packet = take_packet_number(reader) - span.frames.begin / span.format.packet_frames;
  if (packet < 0 || packet >= span.packet_count()) return {};
  if (take_frame_count(reader, frames_code) != span.frames_of(static_cast<int>(packet)).size()) return {};
  if (rate_code >= 12) reader.skip(rate_code == 12 ? 8 : 16);
  const std::uint32_t end_byte = reader.place() / 8 + 1;
  if (end_byte > span.bytes.size || !has_crc8(span.bytes, byte, end_byte)) return {};
  return {static_cast<int>(packet), static_cast<Stereo>(channel_code), end_byte};
}

/// Sound that looks like a header of the span, about once in 50 GB, spoils its packet's note. Decoding that then fails.
HOPSCOPE_HOST_DEVICE inline void note_packet_at(const SpanWork& span, std::uint32_t byte) {
  const int packet = header_at(span, byte).packet;
  if (packet > 0) span.packets[packet].first_byte = byte;
}

/// False unless its bytes are exactly one sound packet with its number.
HOPSCOPE_HOST_DEVICE inline bool decode_packet(const SpanWork& span, int packet) {
  const std::uint32_t begin = span.packets[packet].first_byte;
  const std::uint32_t end = packet + 1 < span.packet_count() ? span.packets[packet + 1].first_byte : span.bytes.size;
  const PacketHeader header = header_at(span, begin);
  if (header.packet != packet || end <= header.end_byte || !has_crc16(span.bytes, begin, end)) return false;
  span.packets[packet].stereo = header.stereo;

  const Range frames = span.frames_of(packet);
  const int side_channel = header.stereo < Stereo::left_side ? -1 : (header.stereo == Stereo::side_right ? 0 : 1);
  BitReader reader({span.bytes.words, end}, header.end_byte);
  for (int channel = 0; channel < span.format.channels; ++channel) {
    Subframe subframe(reader, static_cast<int>(frames.size()), span.format.bits + (channel == side_channel ? 1 : 0));
    if (!subframe.decode(reinterpret_cast<Quad*>(span.samples + channel * span.pitch() + frames.begin))) return false;
    reader = subframe.reader();
  }
  constexpr int crc_bits = 16;
  return reader.take(static_cast<int>((0U - reader.place()) % 8)) == 0 && reader.place() + crc_bits == 8 * end;
}

/// Makes left and right of a frame's two channels. False where they do not fit the format.
HOPSCOPE_HOST_DEVICE inline bool restore_stereo(const SpanWork& span, Stereo stereo, std::int64_t frame) {
  if (stereo < Stereo::left_side) return true;
  std::int32_t& first = span.samples[frame];
  std::int32_t& second = span.samples[span.pitch() + frame];
  const std::int64_t side = stereo == Stereo::side_right ? first : second;
  std::int64_t left = first;
  if (stereo == Stereo::side_right) left = side + second;
  // The mid has lost its lowest bit, which is the side's.
  if (stereo == Stereo::mid_side) left = (2 * left + (side & 1) + side) >> 1;
  first = static_cast<std::int32_t>(left);
  second = static_cast<std::int32_t>(left - side);
  return fits_in_bits(first, span.format.bits) && fits_in_bits(second, span.format.bits);
}

}  // namespace hopscope::flac
