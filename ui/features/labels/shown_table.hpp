#pragma once

#include "engine/api/call.hpp"
#include "engine/tracks/label_tracks.hpp"
#include "ui/features/labels/label_columns.hpp"

namespace hopscope {

/// The label table's rows and columns at one moment, as values that any thread may use.
struct ShownTable {
  std::shared_ptr<const Input> input;
  std::vector<LabelColumn> columns;
  Measuring measuring;
  LabelTracks tracks;
  std::vector<LabelEntry> rows = {};
  std::vector<double> intervals_s = {};  ///< One for each row.

  /// It measures the rows anew, since the window may not have finished with them. Throws FileError or Cancelled.
  std::string csv(const api::Call& call) const;
};

}  // namespace hopscope
