#pragma once

#include "engine/audio/input.hpp"

/// Where and when a moment of an input was recorded.
namespace hopscope {

/// By the clock of the file that it lies in. Nothing where that is not known.
std::optional<StartTime> moment_of(const Input& input, double seconds);
/// For a table's cell: "2024-06-01T05:00:00.250", or empty. Rows that all have milliseconds parse alike.
std::string moment_text(const Input& input, double seconds, bool with_milliseconds = true);
/// Whether moments that follow each other at this step need them.
bool need_milliseconds(const Input& input, double first_s, double every_s);

/// That moment's zone, for the cell beside it: "+02:00", or empty.
std::string zone_text(const Input& input, double seconds);

/// What a figure calls the input. It names no folder, since that may tell of a person or a protected site.
std::string title_of(const Input& input);

struct FilePlace {
  std::string file;    ///< As it was given; on a timeline, absolute.
  double start_s = 0;  ///< Of that file, in the input's seconds.
  double duration_s = 0;
  double rate_hz = 1;
};
/// On a timeline, the file that this moment lies in, or else the next.
FilePlace file_at(const Input& input, double seconds);

}  // namespace hopscope
