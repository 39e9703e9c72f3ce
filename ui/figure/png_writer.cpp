#include "ui/figure/png_writer.hpp"

#include <isa-l/crc.h>

#include <QtEndian>

#include "engine/audio/bytes.hpp"

namespace hopscope {
namespace {
using namespace std::string_literals;

std::uint32_t add_to_checksum(std::uint32_t checksum, std::string_view bytes) {
  return crc32_gzip_refl(checksum, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace

PngWriter::PngWriter(OutputFile& output, QSize size, double dpi, const std::string& command)
    : output_(output), size_(size) {
  isal_deflate_init(stream_.get());
  stream_->gzip_flag = IGZIP_ZLIB;
  stream_->level = 2;  // A spectrogram is mostly noise, on which higher levels and PNG's filters gain little.
  stream_->level_buf = workspace_.data();
  stream_->level_buf_size = static_cast<std::uint32_t>(workspace_.size());
  output_.append("\x89PNG\r\n\x1A\n");
  chunk("IHDR", to_big_endian(size.width(), 4) + to_big_endian(size.height(), 4) + "\x08\x02\0\0\0"s);
  const auto per_metre = to_big_endian(qRound(dpi / 0.0254), 4);
  chunk("pHYs", per_metre + per_metre + '\1');
  chunk("tEXt", "Software\0Hopscope "s + HOPSCOPE_VERSION);
  const bool ascii = std::all_of(command.begin(), command.end(), [](char c) { return c >= ' ' && c <= '~'; });
  if (!command.empty()) chunk(ascii ? "tEXt" : "iTXt", (ascii ? "Command\0"s : "Command\0\0\0\0\0"s) + command);
}

void PngWriter::chunk(std::string_view type, std::string_view body) {
  output_.append(to_big_endian(body.size(), 4) + std::string(type));
  output_.append(body);
  output_.append(to_big_endian(add_to_checksum(add_to_checksum(0, type), body), 4));
}

void PngWriter::append(const QImage& strip) {
  const std::size_t row_bytes = 1 + std::size_t{3} * size_.width();
  const auto rows = std::make_unique_for_overwrite<char[]>(row_bytes * strip.height() + 1);
  for (int y = 0; y < strip.height(); ++y) {
    char* out = &rows[y * row_bytes];
    *out++ = 0;  // No filter.
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(strip.constScanLine(y)), size_.width())) {
      qToLittleEndian<quint32>(qbswap(pixel) >> 8, out);  // The next pixel overwrites the fourth byte.
      out += 3;
    }
  }
  rows_done_ += strip.height();
  stream_->next_in = reinterpret_cast<std::uint8_t*>(rows.get());
  stream_->avail_in = static_cast<std::uint32_t>(row_bytes * strip.height());
  stream_->end_of_stream = rows_done_ == size_.height() ? 1 : 0;
  std::string packed(1 << 16, '\0');
  while (stream_->end_of_stream != 0 ? stream_->internal_state.state != ZSTATE_END : stream_->avail_in > 0) {
    stream_->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
    stream_->avail_out = static_cast<std::uint32_t>(packed.size());
    if (isal_deflate(stream_.get()) != COMP_OK) throw FileError("write", output_.file().name(), "compression failed");
    chunk("IDAT", std::string_view(packed).substr(0, packed.size() - stream_->avail_out));
  }
  if (stream_->end_of_stream != 0) chunk("IEND", "");
}

}  // namespace hopscope
