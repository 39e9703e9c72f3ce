#pragma once

#include "engine/scan/backends.hpp"
#include "engine/survey/detections.hpp"

namespace hopscope {

/// A small picture of a call, as far as it stands out of its background, stretched to one length and one contrast.
struct CutOut {
  static constexpr int rows = 48;
  static constexpr int columns = 12;
  /// From a cell's lowest value to its highest.
  static constexpr float range_db = 40;

  std::array<std::uint8_t, std::size_t{rows} * columns> cells{};
  float duration_s = 0;  ///< 0 where it has no samples.
};

/// What all cut-outs that are to be compared have in common.
struct CutOutShape {
  double low_hz = 0;
  double high_hz = 0;
  double window_s = 0;

  /// For nearly all of these boxes, which must lie on their signals' axes.
  static CutOutShape for_boxes(std::vector<Box> boxes);
};

/// One for each call. Throws FileError, UsageError or Cancelled.
void cut_out_calls(const Backends& backends, const std::shared_ptr<const Recording>& recording,
                   std::span<const Detection> calls, const CutOutShape& shape, std::span<CutOut> out,
                   const std::stop_token& stop, const Progress& progress);

}  // namespace hopscope
