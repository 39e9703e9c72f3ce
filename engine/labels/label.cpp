#include "engine/labels/label.hpp"

#include <fmt/core.h>

namespace hopscope {

void Label::move_to(const Box& to, const FrequencyAxis& axis) {
  const Box from = box(axis);
  if (to.low_hz != from.low_hz) low_hz = to.low_hz;
  if (to.high_hz != from.high_hz) high_hz = to.high_hz;
  if (to.start_s != start_s && extra.contains(file_offset_column))
    extra[file_offset_column] = fmt::format("{}", to.start_s);
  start_s = to.start_s;
  end_s = to.end_s;
}

}  // namespace hopscope
