#include "tests/support/flac.hpp"

#include <FLAC/stream_encoder.h>

#include <cmath>
#include <random>

#include "tests/support/scratch.hpp"

namespace hopscope::test {

std::vector<std::int32_t> varied_pcm(const FlacRecipe& recipe, std::int64_t frames, unsigned seed) {
  constexpr std::int64_t passage_frames = 9000;
  const std::int32_t top = (1 << (recipe.bits - 1)) - 1;
  std::mt19937 random(seed);
  const auto noise = [&](std::int32_t reach) {
    return static_cast<std::int32_t>(random() % (2 * reach + 2)) - reach - 1;
  };

  std::vector<std::int32_t> pcm;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    const auto time = static_cast<double>(frame);
    const auto tone = static_cast<std::int32_t>(top * (0.3 * std::sin(0.05 * time) + 0.2 * std::sin(0.9 * time)));
    const std::int32_t shared = noise(top / 4);
    const std::int32_t faint = noise(top / 32);
    for (int channel = 0; channel < recipe.channels; ++channel) {
      const bool is_left = channel % 2 == 0;
      switch ((frame / passage_frames + seed) % 9) {
        case 0: pcm.push_back(tone / (channel + 1) + noise(top / 100)); break;
        case 1: pcm.push_back(noise(top)); break;
        case 2: pcm.push_back(is_left ? -top - 1 : top); break;
        case 3: pcm.push_back((tone + noise(top / 16)) / 8 * 8); break;
        case 4: pcm.push_back(frame % 1500 == 0 ? top : noise(0)); break;
        case 5: pcm.push_back(is_left ? shared : 2 * shared + faint); break;
        case 6: pcm.push_back(is_left ? 2 * shared + faint : shared); break;
        case 7: pcm.push_back(shared + (is_left ? shared / 2 + faint : shared / 2 - faint)); break;
        default: pcm.push_back(static_cast<std::int32_t>(top * std::sin(0.003 * (channel + 1) * time)));
      }
    }
  }
  return pcm;
}

std::string flac_bytes(const FlacRecipe& recipe, const std::vector<std::int32_t>& pcm) {
  const std::unique_ptr<FLAC__StreamEncoder, void (*)(FLAC__StreamEncoder*)> owner(FLAC__stream_encoder_new(),
                                                                                   FLAC__stream_encoder_delete);
  FLAC__StreamEncoder* const encoder = owner.get();
  FLAC__stream_encoder_set_streamable_subset(encoder, 0);
  FLAC__stream_encoder_set_channels(encoder, recipe.channels);
  FLAC__stream_encoder_set_bits_per_sample(encoder, recipe.bits);
  FLAC__stream_encoder_set_sample_rate(encoder, recipe.rate_hz);
  FLAC__stream_encoder_set_compression_level(encoder, recipe.level);
  if (recipe.packet_frames > 0) FLAC__stream_encoder_set_blocksize(encoder, recipe.packet_frames);
  if (recipe.most_order > 0) FLAC__stream_encoder_set_max_lpc_order(encoder, recipe.most_order);

  const Scratch scratch;
  const bool is_written =
      FLAC__stream_encoder_init_file(encoder, (scratch / "a").string().c_str(), nullptr, nullptr) ==
          FLAC__STREAM_ENCODER_INIT_STATUS_OK &&
      FLAC__stream_encoder_process_interleaved(encoder, pcm.data(), pcm.size() / recipe.channels) != 0 &&
      FLAC__stream_encoder_finish(encoder) != 0;
  if (!is_written) throw std::runtime_error(FLAC__stream_encoder_get_resolved_state_string(encoder));
  return scratch.read("a");
}

}  // namespace hopscope::test
