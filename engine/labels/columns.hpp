#pragma once

#include "engine/base/table.hpp"

namespace hopscope {

/// For a column that holds a detector's score: of several, the one with the lowest rank counts.
std::optional<int> rank_as_score(std::string_view column);

/// What a table's header says its columns are. docs/formats.md lists the names.
struct Columns {
  static constexpr std::size_t absent = -1;

  struct Column {
    std::size_t index = absent;
    double unit = 1;  ///< In seconds or hertz; 0 for samples.

    bool names_unit = true;
    bool exists() const { return index != absent; }
  };

  explicit Columns(const table::Row& header);

  /// Whether it is one of the label's own, other than its text.
  bool has(std::size_t index) const;
  /// Whether a label's start and end can be had from them.
  bool is_understood() const { return start.exists() && (end.exists() || duration.exists() || has_points); }

  Column start, end, duration, low, high;
  std::size_t channel, selection, view, rate;
  std::size_t time_format;  ///< Audition's, which names the unit of each row's times.
  int first_channel = 1;
  bool has_points = false;  ///< Rows are instants, and need no end.
  /// Those with a usual name for the text, the likeliest first.
  std::size_t text = absent;
  std::size_t fallback_text = absent;  ///< For rows in which that is empty.
};

/// "Begin Time (s)" and "begin_time_s" are both "begintimes".
std::string key_of(std::string_view name);
/// The first of these keys that the header has; or absent.
std::size_t find_column(const table::Row& header, std::initializer_list<std::string_view> keys);

}  // namespace hopscope
