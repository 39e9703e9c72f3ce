#pragma once

#include "engine/audio/containers/layout.hpp"

namespace hopscope::measured {

/// A MAT file's variable that is no struct, or a struct's field under a name such as "run.signal".
struct MatArray {
  std::string name;
  /// One for each column or row of the file's longest real arrays, and one with one value for a single number. None for
  /// any other array.
  std::vector<std::vector<double>> signals;
};

/// Without texts and short arrays. matio reads them in a process of its own, since a damaged file can crash it. Throws
/// FileError or Cancelled.
std::vector<MatArray> read_mat_arrays(const Source& source);

}  // namespace hopscope::measured
