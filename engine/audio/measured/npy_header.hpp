#pragma once

#include "engine/audio/measured/columns.hpp"

namespace hopscope::measured {

struct NpyHeader {
  char kind = 'f';  ///< f, i, u or c.
  int element_bytes = 8;
  bool is_big_endian = false;
  Matrix matrix;
  std::int64_t first_byte = 0;  ///< Of the array.

  /// Nothing for any other file. Refuses an array that cannot be samples.
  static std::optional<NpyHeader> read(const Source& source);
  /// Refuses a file that is cut short.
  Range data_in(const Source& source) const;
};

}  // namespace hopscope::measured
