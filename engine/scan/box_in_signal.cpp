#include "engine/scan/box_in_signal.hpp"

#include <fmt/format.h>

#include "engine/base/errors.hpp"
#include "engine/dsp/format.hpp"

namespace hopscope {

Box cut_to_signal(const Box& box, const Signal& signal, std::string_view what) {
  const double duration_s = signal.duration_s();
  const FrequencyAxis axis = signal.frequencies();
  if (box.start_s > duration_s || box.end_s < 0 || (box.start_s == duration_s && box.end_s > duration_s)) {
    throw UsageError(
        fmt::format("{} starts at {:g} s, outside the signal, which lasts {:g} s.", what, box.start_s, duration_s));
  }
  if (box.low_hz > axis.highest_hz || (box.low_hz == axis.highest_hz && box.high_hz > axis.highest_hz)) {
    throw UsageError(fmt::format("{} starts at {:.12g} Hz, outside the signal, which ends at {:.12g} Hz.", what,
                                 box.low_hz, axis.highest_hz));
  }
  if (box.high_hz < axis.lowest_hz) {
    throw UsageError(fmt::format("{} ends at {:.12g} Hz, outside the signal, which starts at {:.12g} Hz.", what,
                                 box.high_hz, axis.lowest_hz));
  }
  return {std::max(0.0, box.start_s), std::min(duration_s, box.end_s), std::max(axis.lowest_hz, box.low_hz),
          std::min(axis.highest_hz, box.high_hz)};
}

std::vector<Signal> tunings_in(const Signal& signal, const Box& box) {
  if (signal.recording->tunings().empty()) return {signal};
  SampleRange samples = signal.samples_between(box.start_s, box.end_s);
  samples.end = std::max(samples.end, samples.begin + 1);
  std::vector<Signal> found;
  for (const auto& tuning : signal.recording->tunings()) {
    if (tuning->frequencies().meets(box.low_hz, box.high_hz) && !tuning->gaps()->covers(samples))
      found.push_back({tuning, signal.channel, signal.length});
  }
  return found;
}

Signal tuned_for(const Signal& signal, const Box& box) {
  const std::vector<Signal> found = tunings_in(signal, box);
  if (found.size() == 1) return found.front();
  const std::string where = fmt::format("from {:g} to {:g} s", box.start_s, std::min(box.end_s, signal.duration_s()));
  if (found.empty())
    throw UsageError(fmt::format("The receiver was not tuned to {} {}.", format_band(box.low_hz, box.high_hz), where));
  throw UsageError({fmt::format("The receiver was tuned to {} frequencies {}; narrow ", found.size(), where),
                    Setting{"time"}, " or ", Setting{"freq"}, " to one of them."});
}

Signal tuned_at(const Signal& signal, double seconds) {
  if (signal.recording->tunings().empty()) return signal;
  const FrequencyAxis all = signal.frequencies();
  seconds = std::min(seconds, static_cast<double>(signal.length - 1) / all.rate_hz);
  const std::vector<Signal> found = tunings_in(signal, {seconds, seconds, all.lowest_hz, all.highest_hz});
  return found.empty() ? Signal{signal.recording->tunings().front(), signal.channel, signal.length} : found.front();
}

}  // namespace hopscope
