#pragma once

#include "engine/search/batches.hpp"

namespace hopscope {

/// Finds events by their energy in a band, against a running background. docs/search.md explains the method.
struct Detector {
  static constexpr double longest_event_s = 3600;

  double low_hz = 0;
  double high_hz = 0;
  double snr_db = 10;
  double shortest_s = 0.01;
  double longest_s = 10;
  std::optional<double> gap_s =
      std::nullopt;  ///< Parts that are nearer join. By default a fifth of the shortest length.
  std::optional<Analysis> analysis = std::nullopt;  ///< By default one that suits the band and the length.
  bool keeps_short_events = false;                  ///< For a caller that counts them, and leaves them out itself.

  /// With the lengths that suit the band: those above for sound, and shorter ones for a radio's wide bands.
  static Detector usual_for(const FrequencyAxis& axis, double low_hz, double high_hz);

  /// It finds the events that start in the range's time. Their score is their highest level above the background, in
  /// dB. Throws UsageError.
  SignalSearch search_of(const Signal& signal, const Box& range) const;
  /// Throws UsageError.
  SearchPlan plan_for(const Signal& signal) const;

  bool operator==(const Detector&) const = default;
};

}  // namespace hopscope
