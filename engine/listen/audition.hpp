#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>

#include "engine/listen/demodulator.hpp"
#include "engine/listen/excerpt.hpp"

struct soxr;

namespace hopscope {

struct Listening {
  double speed = 1;                     ///< Pitch follows it, as on a tape.
  std::optional<double> heterodyne_hz;  ///< What lies within 12 kHz of this is heard at its distance from it.
  bool loop = false;
  /// Takes off any DC offset and brings the first seconds' peak near full scale. The gain falls for anything louder.
  bool normalise = false;
  Demodulation demodulation = Demodulation::am;  ///< For IQ, which is always normalised and has no heterodyne.
};

/// "1/10", "0.1", "2x" or "1/8 ×". Nothing for anything else, or outside 1/100 to 8.
std::optional<double> parse_speed(std::string_view text);

/// An excerpt as a sound card wants it: band-limited, faded at its ends, and at the card's rate.
class Audition {
 public:
  /// Throws UsageError for a heterodyne frequency that has nothing of the excerpt near it.
  Audition(Excerpt excerpt, const Listening& listening, int output_rate_hz);

  Audition(const Audition&) = delete;
  Audition& operator=(const Audition&) = delete;

  int channels() const { return static_cast<int>(excerpt_.channels.size()); }
  /// The next interleaved frames. Fewer than asked for only at the end.
  std::vector<float> next(std::size_t frames);
  /// Where in the recording the output is after this long.
  double position_s(double played_s) const;

 private:
  void produce();
  /// In place. The first call looks ahead.
  void normalise(std::vector<float>& block);

  Listening listening_;
  double look_ahead_s_;
  Excerpt excerpt_;  ///< Of real samples.
  int output_rate_hz_;
  ExcerptReader reader_;
  std::unique_ptr<soxr, void (*)(soxr*)> resampler_;
  std::int64_t position_;
  std::vector<float> ready_;
  bool finished_ = false;
  std::optional<float> peak_;    ///< So far, without the offsets.
  std::vector<double> offsets_;  ///< For each channel.
};

/// Writes IQ as it is heard, to a .wav or .flac file at 48 kHz. Throws FileError, UsageError or Cancelled.
void save_demodulated(const Excerpt& excerpt, Demodulation way, const std::filesystem::path& path,
                      const std::stop_token& stop = {}, const Progress& progress = {});

}  // namespace hopscope
