#include "engine/audio/bytes.hpp"

#include "engine/platform/read_ahead.hpp"

namespace hopscope {
namespace {

/// Calls visit(bytes of the file) for each part of `wanted` that lies after the header, in order.
template <class Visit>
void visit_stored(const Splice& splice, Range wanted, Visit visit) {
  auto position = std::ssize(splice.header);
  const auto skipped = std::ranges::upper_bound(splice.ends, wanted.begin - position) - splice.ends.begin();
  if (skipped > 0) position += splice.ends[skipped - 1];
  for (const Range range : std::span(splice.ranges).subspan(skipped)) {
    if (position >= wanted.end) break;
    const Range part = wanted.within({position, position + range.size()});
    if (!part.empty()) visit(Range{range.begin + part.begin - position, range.begin + part.end - position});
    position += range.size();
  }
}

}  // namespace

void Splice::index() {
  ends.clear();
  for (const Range range : ranges) ends.push_back((ends.empty() ? 0 : ends.back()) + range.size());
}

std::int64_t Splice::size() const {
  auto total = std::ssize(header);
  for (const Range range : ranges) total += range.size();
  return total;
}

void Splice::read(std::int64_t offset, void* data, std::int64_t bytes) const {
  auto* out = static_cast<char*>(data);
  if (offset < std::ssize(header)) out += header.copy(out, bytes, offset);
  visit_stored(*this, {offset, offset + bytes}, [&](Range stored) {
    file->read_exactly(stored.begin, out, stored.size());
    out += stored.size();
  });
}

void Splice::read_ahead(Range bytes, const std::stop_token& stop) const {
  visit_stored(*this, bytes, [&](Range stored) { hopscope::read_ahead(*file, stored, stop); });
}

std::int64_t skip_zeros(const File& file, Range range, const std::stop_token& stop) {
  for (std::int64_t block = 512; !range.empty(); block = std::min<std::int64_t>(2 * block, 1 << 18)) {
    throw_if_stopped(stop);
    const auto bytes = file.read_text(range.begin, std::min(block, range.size()));
    if (bytes.empty()) break;
    const auto found = bytes.find_first_not_of('\0');
    if (found != std::string::npos) return range.begin + static_cast<std::int64_t>(found);
    range.begin += std::ssize(bytes);
  }
  return range.end;
}

Range skip_leading_tags(const File& file, Range range, const std::stop_token& stop) {
  for (auto header = file.read_text(range.begin, 10);
       header.size() == 10 && header.starts_with("ID3") && !range.empty(); header = file.read_text(range.begin, 10)) {
    throw_if_stopped(stop);
    std::int64_t size = 0;
    for (int i = 6; i < 10; ++i) size = size << 7 | (header[i] & 0x7F);
    const bool has_footer = (header[5] & 0x10) != 0;
    range.begin = std::min(range.end, range.begin + size + (has_footer ? 20 : 10));
    // An MP4 file itself starts with zeros.
    if (!has_at(file.read_text(range.begin, 8), 4, "ftyp")) range.begin = skip_zeros(file, range, stop);
  }
  return range;
}

Range drop_trailing_tags(const File& file, Range range) {
  constexpr int id3v1_bytes = 128;
  constexpr int ape_footer_bytes = 32;
  if (range.size() > id3v1_bytes && file.read_text(range.end - id3v1_bytes, 3) == "TAG") range.end -= id3v1_bytes;
  if (range.size() <= ape_footer_bytes) return range;
  const auto footer = file.read_text(range.end - ape_footer_bytes, ape_footer_bytes);
  const bool has_header = little_endian(footer, 20, 4) >> 31 != 0;
  const auto size = static_cast<std::int64_t>(little_endian(footer, 12, 4)) + (has_header ? ape_footer_bytes : 0);
  if (footer.starts_with("APETAGEX") && size < range.size()) range.end -= size;
  return range;
}

}  // namespace hopscope
