#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/base/range.hpp"
#include "engine/platform/file.hpp"

namespace hopscope {

/// An unsigned number of up to 8 bytes. Bytes past the end of `bytes` count as zero.
inline std::uint64_t little_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  std::uint64_t value = 0;
  for (std::size_t i = at + count; i-- > at;) value = value << 8 | (i < bytes.size() ? std::uint8_t(bytes[i]) : 0U);
  return value;
}

inline std::uint64_t big_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  std::uint64_t value = 0;
  for (std::size_t i = at; i < at + count; ++i) value = value << 8 | (i < bytes.size() ? std::uint8_t(bytes[i]) : 0U);
  return value;
}

inline std::string to_little_endian(std::uint64_t value, std::size_t count) {
  std::string bytes(count, '\0');
  for (std::size_t i = 0; i < count; ++i) bytes[i] = static_cast<char>(value >> 8 * i);
  return bytes;
}

inline std::string to_big_endian(std::uint64_t value, std::size_t count) {
  const auto bytes = to_little_endian(value, count);
  return {bytes.rbegin(), bytes.rend()};
}

inline bool has_at(std::string_view bytes, std::size_t at, std::string_view magic) {
  return at <= bytes.size() && bytes.substr(at).starts_with(magic);
}

inline bool is_chunk_id(std::string_view id) {
  return id.size() == 4 && std::all_of(id.begin(), id.end(), [](char c) { return c >= ' ' && c <= '~'; });
}

/// The file that a decoder should have been given: a mended header, then some ranges of the real one.
struct Splice {
  std::shared_ptr<const File> file;
  std::string header;
  std::vector<Range> ranges;

  std::vector<std::int64_t> ends = {};  ///< Of each range, counted from the first. Only index() fills it.

  /// Makes reading quick among many ranges, which must not change afterwards.
  void index();
  std::int64_t size() const;
  /// Within size(). Throws FileError where the file has become shorter.
  void read(std::int64_t offset, void* data, std::int64_t bytes) const;
  /// Has the disk fetch these bytes, and does not wait for them.
  void read_ahead(Range bytes, const std::stop_token& stop) const;
};

/// The first byte in the range that is not zero, or its end. Throws Cancelled, since that may be gigabytes away.
std::int64_t skip_zeros(const File& file, Range range, const std::stop_token& stop);
/// The range without ID3v2 tags and padding at its start.
Range skip_leading_tags(const File& file, Range range, const std::stop_token& stop);
/// The range without ID3v1 and APE tags at its end.
Range drop_trailing_tags(const File& file, Range range);

}  // namespace hopscope
