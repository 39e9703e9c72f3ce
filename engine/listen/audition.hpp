#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>

#include "engine/base/progress.hpp"
#include "engine/listen/band_filter.hpp"

struct soxr;

namespace hopscope {

/// What to hear or save.
struct Excerpt {
  std::vector<Signal> channels;  ///< Of one recording.
  Range samples;
  std::optional<Band> band;
};

struct Listening {
  double speed = 1;                     ///< Pitch follows it, as on a tape.
  std::optional<double> heterodyne_hz;  ///< What lies within 12 kHz of this is heard at its distance from it.
  bool loop = false;
};

/// An excerpt as a sound card wants it: band-limited, faded at its ends, and at the card's rate.
class Audition {
 public:
  /// Throws UsageError for a heterodyne frequency that has nothing of the excerpt near it.
  Audition(Excerpt excerpt, const Listening& listening, int output_rate_hz);

  int channels() const { return static_cast<int>(excerpt_.channels.size()); }
  /// The next interleaved frames. Fewer than asked for only at the end.
  std::vector<float> next(std::size_t frames);
  /// Where in the recording the output is after this long.
  double position_s(double played_s) const;

 private:
  void produce();

  Excerpt excerpt_;
  Listening listening_;
  int output_rate_hz_;
  std::vector<std::unique_ptr<BandFilter>> filters_;
  std::unique_ptr<soxr, void (*)(soxr*)> resampler_;
  std::int64_t position_;
  std::vector<float> ready_;
  bool finished_ = false;
};

/// Writes a .wav or .flac file at the recording's rate, without fades. Throws FileError, UsageError or Cancelled.
void save_excerpt(const Excerpt& excerpt, const std::filesystem::path& path, const std::stop_token& stop = {},
                  const Progress& progress = {});

}  // namespace hopscope
