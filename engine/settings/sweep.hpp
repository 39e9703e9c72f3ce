#pragma once

#include "engine/settings/settings.hpp"

namespace hopscope {

/// One setting and the values that it runs through.
struct SweepAxis {
  std::string name;  ///< "size", "hop", "overlap" or "window".
  std::vector<std::string> values;

  /// "size=256,1024". Throws UsageError.
  static SweepAxis parse(std::string_view text);
  std::string text() const;
  bool operator==(const SweepAxis&) const = default;
};

/// A grid of analyses, row by row. The first axis runs across, and a second one down.
struct Sweep {
  struct Cell {
    Analysis analysis;
    std::string caption;      ///< With two axes, only the first line has one: its column's heading.
    std::string row_heading;  ///< With two axes, at the end of each line.
  };
  std::vector<Cell> cells;
  int columns = 1;
  std::string shared;  ///< The settings that do not vary, for a figure's header.

  /// Throws UsageError for more than two axes, one given twice, too many cells, or a value that is not valid.
  static Sweep of(const std::vector<SweepAxis>& axes, const Analysis& base, double rate_hz);
};

}  // namespace hopscope
