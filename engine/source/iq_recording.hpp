#pragma once

#include "engine/source/recording.hpp"

namespace hopscope {

/// From this sample on, the receiver was tuned to this frequency.
struct Tuning {
  std::int64_t first_sample = 0;
  double center_hz = 0;
};

/// Takes each two channels of a real recording as I and Q, or gives a complex one other centre frequencies. The tunings
/// are in order, and the first holds from the start.
std::shared_ptr<const Recording> as_iq(const std::shared_ptr<const Recording>& stored, std::span<const Tuning> tunings);

}  // namespace hopscope
