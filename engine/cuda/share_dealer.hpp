#pragma once

#include "engine/cuda/kernels.hpp"

namespace hopscope::cuda {

/// Deals a tile's frames out to the teams of a fused kernel, and owns the room for their leftovers.
class ShareDealer {
 public:
  /// `teams` run at once, and each takes `step_frames` at a time. The shares are good until the next call.
  Shares deal(const Tile& tile, int teams, int step_frames, const PoolTarget& target);

 private:
  DeviceMemory leftovers_;
};

}  // namespace hopscope::cuda
