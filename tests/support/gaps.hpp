#pragma once

#include "engine/source/placed_recording.hpp"

namespace hopscope::test {

/// The same signal with these samples lost. They must be in order.
inline Signal with_gaps(const Signal& signal, const std::vector<Range>& gaps) {
  SamplePlacement placement;
  for (const Range gap : gaps) placement.add_break(gap, gap.size());
  return Signal::of(std::make_shared<PlacedRecording>(signal.recording, signal.rate_hz(), placement));
}

}  // namespace hopscope::test
