#pragma once

namespace hopscope::cuda {

struct DeviceLimits {
  int multiprocessors = 0;
  int block_shared_bytes = 0;  ///< The most that one block may ask for.
};

/// Of the first device. HOPSCOPE_GPU_SHARED_KB lowers the shared memory, to try what a smaller GPU would run.
const DeviceLimits& device_limits();

}  // namespace hopscope::cuda
