#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/dsp/analysis.hpp"

namespace hopscope {

struct CurvePoint {
  double x;
  double y;
};

/// What a window and a hop do to a signal, all computed from the weights. Bins are those of the unpadded size.
struct WindowFigures {
  double main_lobe_bins = 0;  ///< Between the first minima on either side.
  double half_power_bins = 0;
  std::optional<double> side_lobe_db;
  double noise_bandwidth_bins = 0;
  double scalloping_db = 0;  ///< Lost by a tone halfway between two bins.
  /// The least that any sample counts in its best frame, against one in the middle of a frame.
  double weakest_weight = 0;
  bool has_flat_sum = false;   ///< To within a per cent.
  double unseen_fraction = 0;  ///< Of samples that no frame weights at all.

  std::vector<CurvePoint> shape;     ///< Weight against samples.
  std::vector<CurvePoint> response;  ///< dB against bins.
  std::vector<CurvePoint> overlap;   ///< The frames' summed weight against samples, over a few hops.

  /// One plain sentence on whether the hop sees every sample.
  std::string coverage() const;
};

WindowFigures inspect_window(const Window& window, int size, std::int64_t hop);

}  // namespace hopscope
