#pragma once

#include "engine/picture/picture.hpp"

namespace hopscope {

struct RaceEntry {
  std::string name;
  StageTimes times;
};

/// Makes the same pictures from scratch on the CPU and, unless `gpu` is null, on the GPU: once with the samples
/// still to be transferred and once with them resident. Every time includes waiting for the device.
std::vector<RaceEntry> race(const std::shared_ptr<Backend>& cpu, const std::shared_ptr<Backend>& gpu,
                            const std::vector<PictureRequest>& requests, const std::stop_token& stop,
                            const Progress& progress);

}  // namespace hopscope
