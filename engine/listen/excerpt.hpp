#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>

#include "engine/audio/metadata/start_time.hpp"
#include "engine/base/progress.hpp"
#include "engine/listen/band_filter.hpp"

namespace hopscope {

/// What to hear or save.
struct Excerpt {
  std::vector<Signal> channels;  ///< Of one recording.
  Range samples;
  std::optional<Band> band;
  std::optional<StartTime> start = std::nullopt;  ///< Of its first sample.

  bool is_complex() const { return channels.front().is_complex(); }
  /// Its band, or else the whole axis.
  Band band_or_all() const;
  /// The same times of other signals, which may have another rate and need no more filtering.
  Excerpt of_other(std::vector<Signal> signals) const;
};

/// Reads an excerpt's band, a block at a time. One thread at a time.
class ExcerptReader {
 public:
  /// The excerpt must outlive it. A shift is for real samples, as in BandFilter.
  explicit ExcerptReader(const Excerpt& excerpt, double shift_hz = 0);

  /// Empty from the end on.
  Range block_from(std::int64_t first) const;
  /// Interleaved.
  std::vector<float> read(Range block);

 private:
  const Excerpt& excerpt_;
  std::vector<std::unique_ptr<BandFilter>> filters_;
};

/// Writes real samples to a .wav or .flac file at the recording's rate, without fades. IQ is tuned to its band, and
/// written as SigMF. Returns whether the file holds the start time. Throws FileError, UsageError or Cancelled.
bool save_excerpt(const Excerpt& excerpt, const std::filesystem::path& path, const std::stop_token& stop = {},
                  const Progress& progress = {});

}  // namespace hopscope
