#pragma once

#include <filesystem>
#include <optional>

#include "engine/audio/decoders/pcm_recording.hpp"
#include "engine/audio/metadata/start_time.hpp"

namespace hopscope::radio {

/// What a file's name says, as the programs that record from radios write it.
struct RadioName {
  enum class Content {
    unknown,
    maybe_iq,  ///< It has a word for IQ, and nothing else of a radio.
    iq,
    sound,  ///< What the receiver has demodulated.
  };

  Content content = Content::unknown;
  std::optional<PcmFormat> bare_format = std::nullopt;  ///< Of a file without a header. It lacks the rate.
  std::optional<double> rate_hz = std::nullopt;
  std::optional<double> center_hz = std::nullopt;
  std::optional<StartTime> start = std::nullopt;  ///< Only where it takes knowing the program.

  static RadioName of(const std::filesystem::path& path);
};

}  // namespace hopscope::radio
