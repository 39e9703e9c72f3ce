#pragma once

#include <filesystem>

#include "engine/dsp/viewport.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/scan/backends.hpp"
#include "engine/scan/level_scale.hpp"

namespace hopscope {

/// The start of a NumPy file of little-endian float32, in C order.
std::string npy_header(std::int64_t rows, std::int64_t columns);

enum class TableFormat { npy, csv };

/// Every frame and bin in a box.
struct FrameTable {
  ColumnJob job;
  FrameRange frames;
  BinRange bins;
  LevelScale scale;

  /// Throws UsageError where the method has no such table, or the box holds no frame or bin.
  static FrameTable of(const Signal& signal, const Analysis& analysis, const Box& box,
                       const std::stop_token& stop = {});
  /// Streams levels in dB, a row for each frame, in bounded memory.
  StageTimes write(const Backends& backends, TableFormat format, OutputFile& output, const std::stop_token& stop,
                   const Progress& progress = {}) const;
};

}  // namespace hopscope
