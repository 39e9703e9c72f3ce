#pragma once

#include <optional>
#include <vector>

#include "engine/source/recording.hpp"

namespace hopscope {

/// A test signal: the sum of its parts.
struct SynthSpec {
  struct Sine {
    double hz = 1000;
    double dbfs = 0;
    bool operator==(const Sine&) const = default;
  };
  /// Linear in frequency, over the whole duration.
  struct Chirp {
    double from_hz = 0;
    double to_hz = 0;
    double dbfs = 0;
    bool operator==(const Chirp&) const = default;
  };
  /// A sine for a while. It fades in and out within that, over 5 ms or a quarter of its length.
  struct Burst {
    double hz = 1000;
    double start_s = 0;
    double length_s = 0;
    double dbfs = 0;
    bool operator==(const Burst&) const = default;
  };
  /// Frequency modulation: a sine whose frequency swings by the deviation to either side, upwards first.
  struct Warble {
    double hz = 1000;
    double deviation_hz = 0;
    double per_second = 1;
    double dbfs = 0;
    bool operator==(const Warble&) const = default;
  };

  std::vector<Sine> sines;
  std::optional<Chirp> chirp;
  std::optional<double> noise_dbfs;         ///< White, with an RMS of 10^(dBFS / 20). The same on every run.
  std::optional<double> clicks_per_second;  ///< Single full-scale samples, each in the middle of its period.
  double rate_hz = 48000;
  double duration_s = 10;
  std::vector<Burst> bursts;
  std::optional<double> click_gap_s;  ///< Each click is followed by another, this much later.
  std::optional<Warble> warble;
  bool may_alias = false;  ///< Its frequencies may then pass half the rate, and fold back as they are sampled.

  bool empty() const {
    return sines.empty() && !chirp && !noise_dbfs && !clicks_per_second && bursts.empty() && !warble;
  }
  bool operator==(const SynthSpec&) const = default;
};

/// Samples are computed when read, so any duration is ready at once. Throws UsageError.
std::shared_ptr<const Recording> synthesise(const SynthSpec& spec);

/// "1000 Hz sine + noise".
std::string describe(const SynthSpec& spec);
/// The command-line words that give this signal.
std::vector<std::string> to_arguments(const SynthSpec& spec);

}  // namespace hopscope
