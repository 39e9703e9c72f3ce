#pragma once

#include <isa-l/igzip_lib.h>

#include <QImage>

#include "engine/platform/output_file.hpp"

namespace hopscope {

/// Writes an RGB PNG strip by strip, through ISA-L. Qt's own writer needs the whole image, and takes longer to compress
/// a spectrogram than the engine takes to analyse an hour.
class PngWriter {
 public:
  /// `command` goes into a text chunk with the keyword "Command", unless it is empty.
  PngWriter(OutputFile& output, QSize size, double dpi, const std::string& command);

  /// The next rows, as Format_RGB32. The last strip ends the file.
  void append(const QImage& strip);

 private:
  void chunk(std::string_view type, std::string_view body);

  OutputFile& output_;
  QSize size_;
  int rows_done_ = 0;
  std::unique_ptr<isal_zstream> stream_ = std::make_unique<isal_zstream>();
  std::vector<std::uint8_t> workspace_ = std::vector<std::uint8_t>(ISAL_DEF_LVL2_DEFAULT);
};

}  // namespace hopscope
