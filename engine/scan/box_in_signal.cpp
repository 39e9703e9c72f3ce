#include "engine/scan/box_in_signal.hpp"

#include <fmt/format.h>

#include "engine/base/errors.hpp"

namespace hopscope {

Box cut_to_signal(const Box& box, const Signal& signal, std::string_view what) {
  const double duration_s = signal.duration_s();
  const FrequencyAxis axis = signal.frequencies();
  if (box.start_s > duration_s || box.end_s < 0 || (box.start_s == duration_s && box.end_s > duration_s)) {
    throw UsageError(
        fmt::format("{} starts at {:g} s, outside the signal, which lasts {:g} s.", what, box.start_s, duration_s));
  }
  if (box.low_hz > axis.highest_hz || (box.low_hz == axis.highest_hz && box.high_hz > axis.highest_hz)) {
    throw UsageError(fmt::format("{} starts at {:g} Hz, outside the signal, which ends at {:g} Hz.", what, box.low_hz,
                                 axis.highest_hz));
  }
  return {std::max(0.0, box.start_s), std::min(duration_s, box.end_s), std::max(axis.lowest_hz, box.low_hz),
          std::min(axis.highest_hz, box.high_hz)};
}

}  // namespace hopscope
