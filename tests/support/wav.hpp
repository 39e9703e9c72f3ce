#pragma once

#include "engine/audio/bytes.hpp"

/// WAV files put together by hand, so that they can be wrong in chosen ways.
namespace hopscope::test {

inline std::string chunk(const std::string& id, const std::string& body, std::int64_t claimed_size = -1) {
  return id + to_little_endian(claimed_size < 0 ? body.size() : claimed_size, 4) + body +
         std::string(body.size() % 2, '\0');
}

inline std::string format_chunk(std::int64_t rate_hz, std::int64_t channels, std::int64_t bits, int tag = 1) {
  return chunk("fmt ", to_little_endian(tag, 2) + to_little_endian(channels, 2) + to_little_endian(rate_hz, 4) +
                           to_little_endian(rate_hz * channels * bits / 8, 4) +
                           to_little_endian(channels * bits / 8, 2) + to_little_endian(bits, 2));
}

inline std::string riff(const std::string& chunks, std::int64_t claimed_size = -1) {
  return chunk("RIFF", "WAVE" + chunks, claimed_size);
}

/// For samples on the 16-bit grid, and 16 bits or more.
inline std::string pcm_bytes(const std::vector<float>& samples, int bits = 16) {
  std::string bytes;
  for (const float sample : samples)
    bytes += to_little_endian(static_cast<std::int64_t>(sample * 32768) << (bits - 16), bits / 8);
  return bytes;
}

inline std::string wav16(const std::vector<float>& samples, int rate_hz = 48000, int channels = 1) {
  return riff(format_chunk(rate_hz, channels, 16) + chunk("data", pcm_bytes(samples)));
}

}  // namespace hopscope::test
