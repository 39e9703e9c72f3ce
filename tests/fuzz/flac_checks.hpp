#pragma once

#include <cstring>

#include "engine/audio/decoders/flac_cursor.hpp"
#include "engine/cuda/flac_packet.hpp"
#include "tests/fuzz/checks.hpp"

/// The GPU's FLAC decoder, run on the CPU, where sanitizers can watch it and libFLAC can judge it.
namespace hopscope::test {

/// With no more room after them than the decoder may touch.
inline std::vector<std::uint32_t> as_words(std::string_view bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4 + flac::Bytes::spare_words, 0xFFF8FFF8);
  std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
  return words;
}

struct DecodedSpan {
  std::vector<std::int32_t> pcm;  ///< Interleaved.
  std::vector<flac::PacketNote> packets;
};

/// Takes the steps that the GPU's kernels do. Nothing where it refuses the bytes.
inline std::optional<DecodedSpan> decode_like_a_gpu(std::string_view bytes, const FlacFormat& format, Range frames) {
  const std::vector<std::uint32_t> words = as_words(bytes);
  flac::SpanWork span{{words.data(), static_cast<std::uint32_t>(bytes.size())}, format, frames};
  DecodedSpan decoded{.packets = std::vector<flac::PacketNote>(span.packet_count())};
  std::vector<flac::Quad> quads(span.pitch() / 4 * format.channels);
  span.packets = decoded.packets.data();
  span.samples = reinterpret_cast<std::int32_t*>(quads.data());

  for (std::uint32_t byte = 0; byte < bytes.size(); ++byte) flac::note_packet_at(span, byte);
  bool is_accepted = true;
  for (int packet = 0; packet < span.packet_count(); ++packet) is_accepted &= flac::decode_packet(span, packet);
  for (std::int64_t frame = 0; frame < frames.size(); ++frame) {
    is_accepted &= flac::restore_stereo(span, span.packets[frame / format.packet_frames].stereo, frame);
    for (int channel = 0; channel < format.channels; ++channel)
      decoded.pcm.push_back(span.samples[channel * span.pitch() + frame]);
  }
  return is_accepted ? std::optional(decoded) : std::nullopt;
}

/// Bit by bit, as the standard defines it.
inline std::string with_crc(const std::string& bytes, int bits, unsigned polynomial) {
  unsigned remainder = 0;
  for (const unsigned char byte : bytes) {
    remainder ^= byte << (bits - 8);
    for (int bit = 0; bit < 8; ++bit) remainder = remainder << 1 ^ (remainder >> (bits - 1) != 0 ? polynomial : 0);
  }
  return bytes + to_big_endian(remainder, bits / 8);
}

/// Cuts bytes off where the decoder takes their subframes to end, so that chance need not hit that place.
inline std::string cut_to_subframes(std::string_view bytes, const FlacFormat& format, int side_channel) {
  const std::vector<std::uint32_t> words = as_words(bytes);
  flac::BitReader reader({words.data(), static_cast<std::uint32_t>(bytes.size())}, 0);
  std::vector<flac::Quad> quads(format.packet_frames / 4);
  for (int channel = 0; channel < format.channels; ++channel) {
    flac::Subframe subframe(reader, format.packet_frames, format.bits + (channel == side_channel ? 1 : 0));
    if (!subframe.decode(quads.data())) return std::string(bytes);
    reader = subframe.reader();
  }
  std::string cut(bytes.substr(0, ceil_div(reader.place(), 8)));
  cut.back() = static_cast<char>(cut.back() & 0xFF << (0U - reader.place()) % 8);
  return cut;
}

inline std::vector<float> decode_with_libflac(const std::string& packet, const FlacFormat& format) {
  constexpr std::uint64_t rate_hz = 8000;
  const std::uint64_t facts = rate_hz << 44 | std::uint64_t(format.channels - 1) << 41 |
                              std::uint64_t(format.bits - 1) << 36 | format.packet_frames;
  const std::string size = to_big_endian(format.packet_frames, 2);
  const std::string header = "fLaC" + to_big_endian(0x80000022, 4) + size + size + std::string(6, '\0') +
                             to_big_endian(facts, 8) + std::string(16, '\0');
  const auto file = std::make_shared<File>(File::temporary());
  file->write(0, packet.data(), std::ssize(packet));

  std::vector<float> samples;
  FlacCursor cursor({file, header, {{0, std::ssize(packet)}}});
  cursor.keep_samples(samples);
  cursor.next();
  return samples;
}

/// Any bytes are safe as a span. And as the subframes of a packet with right checksums, whose format the first three
/// bytes choose, they are refused or give libFLAC's samples. Returns whether they were accepted as that.
inline bool check_flac_bytes(std::string_view bytes) {
  if (bytes.size() < 4) return false;
  const int channel_code = static_cast<std::uint8_t>(bytes[0]) % 11;
  const FlacFormat format{.channels = channel_code < 8 ? channel_code + 1 : 2,
                          .bits = 8 + static_cast<std::uint8_t>(bytes[1]) % 17,
                          .packet_frames = 16 + 4 * (static_cast<std::uint8_t>(bytes[2]) % 16)};
  bytes.remove_prefix(3);
  decode_like_a_gpu(bytes, format, {0, 3 * format.packet_frames - 1});

  const std::string header = to_big_endian(0xFFF860, 3) + static_cast<char>(channel_code << 4) + '\0' +
                             static_cast<char>(format.packet_frames - 1);
  const int side_channel = channel_code < 8 ? -1 : (channel_code == 9 ? 0 : 1);
  const std::string packet =
      with_crc(with_crc(header, 8, 0x107) + cut_to_subframes(bytes, format, side_channel), 16, 0x18005);
  const auto decoded = decode_like_a_gpu(packet, format, {0, format.packet_frames});
  if (!decoded) return false;
  const auto as_float = [&](std::int32_t sample) { return std::ldexp(static_cast<float>(sample), 1 - format.bits); };
  require(std::ranges::equal(decoded->pcm, decode_with_libflac(packet, format), {}, as_float),
          "what is accepted equals libFLAC's samples");
  return true;
}

}  // namespace hopscope::test
