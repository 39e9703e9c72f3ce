#pragma once

#include "engine/cross/cross_kernels.hpp"
#include "engine/scan/frame_reader.hpp"

namespace hopscope {

/// The same frames of two signals, and how columns pool them.
struct FramePair {
  ColumnJob a;  ///< Its grid is that of the sums.
  /// Without it, a column holds A's loudest values in place of sums.
  std::optional<ColumnJob> b;
  int bins = 0;  ///< The lowest so many are summed.

  /// Each column's CrossSums, in the reader's back end. Frames that meet a gap of either signal are left out.
  std::shared_ptr<Buffer> sums(ColumnRange columns, const FrameReader& reader) const;
};

}  // namespace hopscope
