#pragma once

#include "engine/search/scan.hpp"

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

  /// Passes on, in order of time, the events that start in the range's time. Their score is their highest level above
  /// the background, in dB. Throws UsageError, FileError or Cancelled.
  void search(Backend& backend, const Signal& signal, const Box& range, const MatchListener& found,
              const std::stop_token& stop, const Progress& progress = {}) const;
  /// Throws UsageError.
  ScanPlan plan_for(const Signal& signal) const;

  bool operator==(const Detector&) const = default;
};

}  // namespace hopscope
