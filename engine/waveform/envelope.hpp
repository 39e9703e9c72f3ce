#pragma once

#include <stop_token>
#include <vector>

#include "engine/base/progress.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

struct Extremes {
  float low = 0;
  float high = 0;
};

/// A waveform's lowest and highest sample in each pixel, so that no click is lost; of IQ, its lowest and highest I or
/// Q. It keeps a summary of the signal that it last saw, filled in as views need it. One thread at a time.
class Envelope {
 public:
  /// Pixels outside the signal get low > high.
  std::vector<Extremes> pixels(const Signal& signal, double start_s, double end_s, int width,
                               const std::stop_token& stop, const Progress& progress = {});

 private:
  void summarise(Range blocks, const std::stop_token& stop);

  Signal signal_;
  std::int64_t block_samples_ = 0;
  std::vector<Extremes> blocks_;
};

}  // namespace hopscope
