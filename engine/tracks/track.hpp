#pragma once

#include "engine/backend/backend.hpp"
#include "engine/scan/frame_reader.hpp"
#include "engine/scan/work_limit.hpp"
#include "engine/tracks/settings/track_settings.hpp"

/// Values at even steps from a signal's start. docs/tracks.md explains each kind.
namespace hopscope {

struct TrackRequest {
  Signal signal;
  TrackKind kind = TrackKind::pitch;
  TrackSettings settings = {};
  Analysis analysis = {};  ///< For the peak.

  /// With defaults in place of all that this kind does not depend on. Throws UsageError where it suits no such signal.
  static TrackRequest of(const Signal& signal, TrackKind kind, const TrackSettings& settings, const Analysis& analysis);

  /// The names of its values, with their units.
  std::vector<std::string> columns() const;
  /// How many of the first values are drawn and summed up.
  int main_columns() const { return kind == TrackKind::formants ? formant_count : 1; }
  Workload workload() const;

  double time_of(std::int64_t frame) const { return static_cast<double>(frame) * settings.step_s; }
  /// Those from one time to another, both included, that lie in the signal.
  FrameRange frames_between(double from_s, double to_s) const;
  /// A window of this length around a frame. Nothing where that reaches into a gap or past an end.
  std::optional<Range> window_of(std::int64_t frame, std::int64_t length, const Gaps& gaps) const;

  static constexpr int formant_count = 5;
  bool operator==(const TrackRequest&) const = default;
};

/// Consecutive frames. NaN is "no value".
struct TrackBlock {
  TrackBlock(FrameRange frames, std::size_t width)
      : frames(frames), width(width), values(frames.size() * width, NAN), levels_db(frames.size(), NAN) {}

  double* at(std::int64_t frame) { return &values[(frame - frames.begin) * width]; }
  const double* at(std::int64_t frame) const { return &values[(frame - frames.begin) * width]; }

  FrameRange frames;
  std::size_t width;
  std::vector<double> values;    ///< A float would lose whole kilohertz of a radio's frequency.
  std::vector<float> levels_db;  ///< For the kinds whose faint frames are not drawn.
};

/// Reads windows at rising places, and each sample only once where they overlap.
class WindowReader {
 public:
  explicit WindowReader(const Signal& signal) : signal_(signal) {}
  /// Valid until the next call.
  std::span<const float> read(SampleRange samples);

 private:
  const Signal& signal_;
  Range held_;
  std::int64_t last_begin_ = 0;
  std::vector<float> samples_;
};

// Each is one file, and works on one thread. They throw FileError or Cancelled.
TrackBlock track_pitch(const TrackRequest& request, FrameRange frames, const std::stop_token& stop);
TrackBlock track_formants(const TrackRequest& request, FrameRange frames, const std::stop_token& stop);
TrackBlock track_intensity(const TrackRequest& request, FrameRange frames, const std::stop_token& stop);
TrackBlock track_peak(const TrackRequest& request, FrameRange frames, const FrameReader& reader);

}  // namespace hopscope
