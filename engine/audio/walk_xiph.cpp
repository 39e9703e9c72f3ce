// FLAC and Ogg.

#include "engine/audio/chunks.hpp"

namespace hopscope {

Layout walk_flac(const Source& source) {
  constexpr int header_bytes = 42;  // The magic and STREAMINFO.
  constexpr std::uint64_t length_mask = (std::uint64_t{1} << 36) - 1;
  auto header = source.bytes(source.range.begin, header_bytes);
  if (header.size() < header_bytes) source.refuse(header_cut);
  // libsndfile stops at the claimed length, so it is told that the length is unknown.
  const auto field = big_endian(header, 21, 5);
  header.replace(21, 5, to_big_endian(field & ~length_mask, 5));
  return {.info = {"FLAC"},
          .streams = {{source.file, header, {{source.range.begin + header_bytes, source.range.end}}}},
          .claimed_frames = static_cast<std::int64_t>(field & length_mask),
          .is_flac = true};
}

/// libsndfile reads only the first stream of a chain, so each becomes a file of its own.
Layout walk_ogg(const Source& source) {
  constexpr int fixed_bytes = 27;
  constexpr std::int64_t search_bytes = 1 << 16;
  Layout layout{{"Ogg"}};
  Range link{source.range.begin, source.range.begin};
  bool in_first_pages = true;
  bool closed = false;
  for (auto at = link.begin; at < source.range.end;) {
    const auto header = source.bytes(at, fixed_bytes + 255);
    if (!header.starts_with("OggS")) {
      const auto found = source.bytes(at, search_bytes + 3).find("OggS");
      at += found == std::string::npos ? search_bytes : static_cast<std::int64_t>(found);
      if (found != std::string::npos && !closed)
        layout.info.warn("Part of the file is damaged, and its audio is missing.");
      continue;
    }
    const auto segments = static_cast<std::int64_t>(little_endian(header, 26, 1));
    auto end = at + fixed_bytes + segments;
    for (int i = 0; i < segments; ++i) end += static_cast<std::int64_t>(little_endian(header, fixed_bytes + i, 1));
    if (end > source.range.end) {
      closed = false;
      break;
    }
    const bool begins_stream = (header[5] & 2) != 0;
    if (begins_stream && !in_first_pages) {
      layout.streams.push_back({source.file, "", {link}});
      link.begin = at;
    }
    in_first_pages = begins_stream;
    closed = (header[5] & 4) != 0;
    at = link.end = end;
  }
  if (link.empty()) source.refuse(header_cut);
  layout.streams.push_back({source.file, "", {link}});
  if (!closed) layout.info.warn("The file is truncated: its last page is missing or cut short.");
  return layout;
}

}  // namespace hopscope
