#pragma once

#include <filesystem>

#include "engine/dsp/viewport.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/scan/backends.hpp"
#include "engine/scan/level_scale.hpp"

namespace hopscope {

/// The start of a NumPy file of little-endian float32 or complex64, in C order. A depth above 1 is a third axis.
std::string npy_header(std::int64_t rows, std::int64_t columns, bool is_complex = false, int depth = 1);

enum class TableFormat { npy, csv };
enum class FrameValues { db, complex };
template <>
struct EnumNames<FrameValues> {
  static constexpr std::array names{"db", "complex"};
};

/// Every frame and bin in a box.
struct FrameTable {
  ColumnJob job;
  FrameRange frames;
  BinRange bins;
  LevelScale scale;

  /// Throws UsageError where the method has no such table, or the box holds no frame or bin.
  static FrameTable of(const Signal& signal, const Analysis& analysis, const Box& box,
                       const std::stop_token& stop = {});
  /// The same frames and bins as NumPy's rfft of each windowed frame, for a NumPy file only.
  FrameTable as_complex(const Analysis& analysis) const;
  /// Streams a row for each frame, in bounded memory.
  StageTimes write(const Backends& backends, TableFormat format, OutputFile& output, const std::stop_token& stop,
                   const Progress& progress = {}) const;
};

}  // namespace hopscope
