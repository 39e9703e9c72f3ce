#pragma once

#include "engine/audio/containers/layout.hpp"

namespace hopscope {

/// How a container writes its chunks: an identifier, a size, the body, padding.
struct ChunkStyle {
  bool big_endian = false;
  int id_bytes = 4;  ///< Only the first four are compared.
  int size_bytes = 4;
  int alignment = 2;
  bool size_counts_header = false;

  int header_bytes() const { return id_bytes + size_bytes; }
  std::uint64_t number(std::string_view bytes, std::size_t at, std::size_t count) const {
    return big_endian ? hopscope::big_endian(bytes, at, count) : little_endian(bytes, at, count);
  }
};

struct Chunk {
  std::string id;
  Range body;  ///< As claimed: it may reach past the file's end.
};

/// Walks chunks, and checks their sizes against what the file really holds.
class ChunkWalker {
 public:
  ChunkWalker(const Source& source, ChunkStyle style, FileInfo& info) : source_(source), style_(style), info_(info) {}

  /// Nothing where no chunk header stands.
  std::optional<Chunk> chunk_at(std::int64_t at) const;
  /// Where the chunk after this body starts, allowing for a writer that left out the padding.
  std::int64_t after(Range body);

  /// The true extent of audio that claims `claimed`, with a warning where the claim was wrong. `container_end` is
  /// where the file's outer header says that the last chunk ends.
  Range audio_extent(Range claimed, std::int64_t container_end);

 private:
  bool is_boundary(std::int64_t at) const;
  bool chunks_reach_end(std::int64_t at) const;
  std::int64_t start_of_trailing_chunks(std::int64_t audio_begin) const;
  std::int64_t padded(Range body) const {
    return body.begin + ceil_div(body.size(), style_.alignment) * style_.alignment;
  }

  const Source& source_;
  ChunkStyle style_;
  FileInfo& info_;
};

/// Drops a partial frame from the end of each range, and makes the layout. Refuses a file without samples.
Layout pcm_layout(const Source& source, FileInfo info, const PcmFormat& format, std::vector<Range> ranges);

constexpr int most_chunks = 10000;
constexpr const char* header_cut = "it is cut off inside its header";

}  // namespace hopscope
