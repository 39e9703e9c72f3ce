#pragma once

#include <vector>

#include "engine/base/range.hpp"

namespace hopscope {

/// Where the samples that a file stores lie in time. Without breaks, they follow one another from 0.
class SamplePlacement {
 public:
  /// The stored samples after `skipped` go on after `gap`.
  struct Break {
    Range skipped;  ///< Stored samples that are no sound. Often none.
    Range gap;      ///< In placed samples.
    bool operator==(const Break&) const = default;
  };

  /// Puts a gap of this length in place of these stored samples, which must not lie before the last break's end.
  void add_break(Range skipped, std::int64_t gap_samples);

  const std::vector<Break>& breaks() const { return breaks_; }
  /// A position right on a break is placed after its gap, or before it if it is the end of something.
  double placed(double stored, bool is_end = false) const;
  /// The way back. A position in a gap comes to that gap's break.
  double stored(double placed) const;
  std::int64_t placed_length(std::int64_t stored_length) const;

  bool operator==(const SamplePlacement&) const = default;

 private:
  std::vector<Break> breaks_;
};

/// How a recording's true time and frequency stand to those of its header, which release 0.1.0 showed.
struct TimeBase {
  double header_rate_hz = 1;  ///< In whole hertz.
  double rate_hz = 1;
  double expansion = 1;  ///< By how much the stored sound was slowed down.
  SamplePlacement placement;
  double center_hz = 0;  ///< Of IQ, at its start.

  bool is_headers() const { return rate_hz == header_rate_hz && placement.breaks().empty(); }
  double true_s(double header_s, bool is_end) const {
    return placement.placed(header_s * header_rate_hz, is_end) / rate_hz;
  }
  double true_hz(double header_hz) const { return header_hz * (rate_hz / header_rate_hz); }

  bool operator==(const TimeBase&) const = default;
};

}  // namespace hopscope
