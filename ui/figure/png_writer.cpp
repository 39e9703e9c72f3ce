#include "ui/figure/png_writer.hpp"

#include <libdeflate.h>

#include <QtEndian>

#include "engine/audio/bytes.hpp"

namespace hopscope {
namespace {
using namespace std::string_literals;

/// A spectrogram is noise in 256 colours. PNG's filters and higher levels gain little on that.
constexpr int compression_level = 1;

}  // namespace

PngWriter::PngWriter(OutputFile& output, QSize size, double dpi, const std::string& command)
    : output_(output), size_(size) {
  output_.append("\x89PNG\r\n\x1A\n");
  chunk("IHDR", to_big_endian(size.width(), 4) + to_big_endian(size.height(), 4) + "\x08\x02\0\0\0"s);
  const auto per_metre = to_big_endian(qRound(dpi / 0.0254), 4);
  chunk("pHYs", per_metre + per_metre + '\1');
  chunk("tEXt", "Software\0Hopscope "s + HOPSCOPE_VERSION);
  const bool ascii = std::all_of(command.begin(), command.end(), [](char c) { return c >= ' ' && c <= '~'; });
  if (!command.empty()) chunk(ascii ? "tEXt" : "iTXt", (ascii ? "Command\0"s : "Command\0\0\0\0\0"s) + command);
}

PngWriter::~PngWriter() { deflateEnd(&stream_); }

void PngWriter::chunk(std::string_view type, std::string_view body) {
  output_.append(to_big_endian(body.size(), 4) + std::string(type));
  output_.append(body);
  const auto checksum = libdeflate_crc32(0, type.data(), type.size());
  output_.append(to_big_endian(body.empty() ? checksum : libdeflate_crc32(checksum, body.data(), body.size()), 4));
}

void PngWriter::append(const QImage& strip) {
  const std::size_t row_bytes = 1 + std::size_t{3} * size_.width();
  const auto rows = std::make_unique_for_overwrite<char[]>(row_bytes * strip.height() + 1);
  for (int y = 0; y < strip.height(); ++y) {
    char* out = &rows[y * row_bytes];
    *out++ = 0;  // No filter.
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(strip.constScanLine(y)), size_.width())) {
      qToBigEndian<quint32>(pixel << 8, out);  // The next pixel overwrites the fourth byte.
      out += 3;
    }
  }
  const std::string_view bytes(rows.get(), row_bytes * strip.height());
  rows_done_ += strip.height();
  const bool last = rows_done_ == size_.height();
  strip.height() == size_.height() ? compress_whole(bytes) : compress_more(bytes, last);
  if (last) chunk("IEND", "");
}

/// libdeflate is several times faster than zlib, but cannot stream.
void PngWriter::compress_whole(std::string_view rows) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(compression_level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const auto bound = libdeflate_zlib_compress_bound(compressor.get(), rows.size());
  const auto packed = std::make_unique_for_overwrite<char[]>(bound);
  chunk("IDAT",
        {packed.get(), libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.get(), bound)});
}

void PngWriter::compress_more(std::string_view rows, bool last) {
  if (stream_.state == nullptr && deflateInit(&stream_, compression_level) != Z_OK) throw std::bad_alloc();
  std::string packed(1 << 20, '\0');
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rows.data()));
  stream_.avail_in = static_cast<uInt>(rows.size());
  do {
    stream_.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream_.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
    if (stream_.avail_out < packed.size())
      chunk("IDAT", std::string_view(packed).substr(0, packed.size() - stream_.avail_out));
  } while (stream_.avail_out == 0);
}

}  // namespace hopscope
