#pragma once

#include "engine/audio/input.hpp"

/// Where and when a moment of an input was recorded.
namespace hopscope {

/// Nothing where that is not known.
std::optional<StartTime> moment_of(const Input& input, double seconds);
/// For a table's cell: "2024-06-01T05:00:00.250", or empty. Rows that all have milliseconds parse alike.
std::string moment_text(const Input& input, double seconds, bool with_milliseconds = true);

struct FilePlace {
  std::string file;    ///< As it was given; on a timeline, absolute.
  double start_s = 0;  ///< Of that file, in the input's seconds.
};
/// On a timeline, the file that this moment lies in, or else the next.
FilePlace file_at(const Input& input, double seconds);

}  // namespace hopscope
