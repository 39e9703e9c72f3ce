#pragma once

#include <memory>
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

/// PipeWire runs all devices at one rate, usually 48 kHz, and resamples from there, so that a capture at a higher one
/// would lack its ultrasound. While this lives, it runs this source at `rate_hz`. PulseAudio ignores it.
class RateHold {
 public:
  RateHold(const std::string& source_name, int rate_hz);
  ~RateHold();

  /// The hold is a small capture of its own. Call this often, to throw away what that has received.
  void drain();

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace hopscope
