#pragma once

#include <string>
#include <vector>

#include "engine/source/flac_stream.hpp"

/// FLAC streams as libFLAC writes them.
namespace hopscope::test {

struct FlacRecipe {
  int channels = 1;
  int bits = 16;
  int level = 5;  ///< As in `flac -5`.
  int rate_hz = 48000;
  // 0 for the level's own.
  int packet_frames = 0;
  int most_order = 0;
};

/// Interleaved. In turn it makes an encoder use each kind of subframe and of stereo, wasted bits and long Rice codes.
std::vector<std::int32_t> varied_pcm(const FlacRecipe& recipe, std::int64_t frames, unsigned seed = 1);
std::string flac_bytes(const FlacRecipe& recipe, const std::vector<std::int32_t>& pcm);
/// The MD5 of its samples, which the encoder has put in its header.
inline std::string stated_md5(const std::string& flac) { return flac.substr(26, 16); }

}  // namespace hopscope::test
