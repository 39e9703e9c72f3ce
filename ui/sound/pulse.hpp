#pragma once

#include <optional>
#include <string>

namespace hopscope {

/// What Qt 6.4 does not pass on of a PulseAudio or PipeWire source: whether it is the default, and its rate and
/// channels where its samples have 24 bits.
struct PulseSource {
  std::string name;
  int rate_hz = 0;
  int channels = 0;

  /// The default one for an empty name. Nothing without a server, or if that takes over 200 ms to answer.
  static std::optional<PulseSource> ask(const std::string& name);
};

}  // namespace hopscope
