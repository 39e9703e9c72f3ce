#pragma once

#include "engine/audio/measured/columns.hpp"

namespace hopscope::measured {

/// The column that says when each row was measured, or only counts the rows.
struct TimeColumn {
  std::vector<double> values;
  std::optional<double> unit_s;  ///< Nothing where neither the file nor the numbers tell.
  bool is_unit_assumed = false;  ///< Seconds, since the numbers have decimals.
  /// Where the values count from 1970, the zone to show them in, if they have one.
  bool is_since_1970 = false;
  std::optional<int> utc_offset_min = std::nullopt;

  /// Takes all such columns out, and gives the one that says most.
  static std::optional<TimeColumn> take_from(std::vector<Column>& columns);

  std::optional<StartTime> start() const;
};

}  // namespace hopscope::measured
