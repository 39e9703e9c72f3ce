#pragma once

#include <zlib.h>

#include <QImage>

#include "engine/base/output_file.hpp"

namespace hopscope {

/// Writes an RGB PNG strip by strip. Qt's own writer needs the whole image, and takes longer to compress a
/// spectrogram than the engine takes to analyse an hour.
class PngWriter {
 public:
  /// `command` goes into a text chunk with the keyword "Command", unless it is empty.
  PngWriter(OutputFile& output, QSize size, double dpi, const std::string& command);
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;
  ~PngWriter();

  /// The next rows, as Format_RGB32. The last strip ends the file.
  void append(const QImage& strip);

 private:
  void chunk(std::string_view type, std::string_view body);
  void compress_whole(std::string_view rows);
  void compress_more(std::string_view rows, bool last);

  OutputFile& output_;
  QSize size_;
  int rows_done_ = 0;
  z_stream stream_{};
};

}  // namespace hopscope
