#pragma once

#include <QColor>
#include <algorithm>
#include <span>

#include "engine/dsp/viewport.hpp"

namespace hopscope {

constexpr QColor hit_colour(0x38, 0xE0, 0xF5);

/// Calls `mark` for boxes, in order of time, that lie between two times: at most one for each `step_s`.
template <class Mark>
void for_marks(std::span<const Box> boxes, double from_s, double to_s, double step_s, Mark mark) {
  auto box = std::ranges::lower_bound(boxes, from_s, {}, &Box::end_s);
  for (; box != boxes.end() && box->start_s <= to_s;
       box = std::ranges::upper_bound(std::next(box), boxes.end(), box->start_s + step_s, {}, &Box::start_s))
    mark(*box);
}

}  // namespace hopscope
