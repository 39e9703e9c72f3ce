#include "engine/audio/containers/chunks.hpp"

#include <fmt/core.h>

#include <set>

namespace hopscope {
namespace {

bool is_known_id(std::string_view id) {
  static const std::set<std::string_view> known{
      "LIST", "list", "bext", "iXML", "guan", "id3 ", "ID3 ", "cue ", "smpl", "inst", "acid", "cart",
      "axml", "chna", "JUNK", "junk", "PAD ", "FLLR", "PEAK", "fact", "fmt ", "wamd", "_PMX", "levl",
      "DISP", "umid", "minf", "regn", "LGWV", "ResU", "data", "COMM", "NAME", "AUTH", "ANNO", "COMT",
      "MARK", "INST", "APPL", "info", "free", "RIFF", "RIFX", "RF64", "BW64", "riff", "harp"};
  return known.contains(id);
}

}  // namespace

std::optional<Chunk> ChunkWalker::chunk_at(std::int64_t at) const {
  const auto header = source_.bytes(at, style_.header_bytes());
  if (std::ssize(header) < style_.header_bytes() || !is_chunk_id(header.substr(0, 4))) return std::nullopt;
  auto size = static_cast<std::int64_t>(
      std::min(style_.number(header, style_.id_bytes, style_.size_bytes), std::uint64_t{1} << 60));
  if (style_.size_counts_header) size = std::max<std::int64_t>(0, size - style_.header_bytes());
  at += style_.header_bytes();
  return Chunk{header.substr(0, 4), {at, at + size}};
}

std::int64_t ChunkWalker::after(Range body) {
  const auto next = padded(body);
  if (next == body.end || !chunk_at(body.end)) return next;
  const auto usual = chunk_at(next);
  if (usual && is_known_id(usual->id)) return next;
  info_.warn("A chunk of odd size lacks its pad byte; the chunks after it were found anyway.");
  return body.end;
}

bool ChunkWalker::chunks_reach_end(std::int64_t at) const {
  for (int count = 0; count < 64; ++count) {
    const auto chunk = chunk_at(at);
    if (!chunk || chunk->body.end > source_.range.end) return false;
    if (padded(chunk->body) >= source_.range.end) return true;
    at = chunk_at(chunk->body.end) ? chunk->body.end : padded(chunk->body);
  }
  return false;
}

/// Samples can look like a chunk header by chance, so a header counts only if it is known or its sizes add up.
bool ChunkWalker::is_boundary(std::int64_t at) const {
  if (at > source_.range.end) return false;
  if (source_.range.end - at < style_.header_bytes()) return true;
  const auto head = source_.bytes(at, 4);
  return is_known_id(head) || (head.starts_with("ID3") && head[3] < 5) || chunks_reach_end(at);
}

std::int64_t ChunkWalker::start_of_trailing_chunks(std::int64_t audio_begin) const {
  constexpr std::int64_t most_metadata_bytes = 2 << 20;
  const auto first = std::max(audio_begin, source_.range.end - most_metadata_bytes);
  const auto tail = source_.bytes(first, most_metadata_bytes);
  for (std::size_t at = 0; at + 8 <= tail.size(); ++at) {
    const auto id = std::string_view(tail).substr(at, 4);
    const auto position = first + static_cast<std::int64_t>(at);
    if (is_chunk_id(id) && is_known_id(id) && chunks_reach_end(position)) return position;
    if (id.starts_with("ID3") && id[3] >= 2 && id[3] <= 4 && has_at(tail, at + 4, std::string(1, '\0')) &&
        skip_leading_tags(*source_.file, {position, source_.range.end + 1}, source_.stop).begin ==
            source_.range.end + 1 &&
        big_endian(tail, at + 6, 1) == 0) {
      return position;
    }
  }
  return source_.range.end;
}

Range ChunkWalker::audio_extent(Range claimed, std::int64_t container_end) {
  const auto end = source_.range.end;
  const auto ends_well = [&](Range audio) { return is_boundary(audio.end) || is_boundary(padded(audio)); };
  if (ends_well(claimed)) return claimed;
  if (style_.size_bytes == 4) {
    constexpr std::int64_t wrap = std::int64_t{1} << 32;
    for (Range audio{claimed.begin, claimed.end + wrap}; audio.end <= end; audio.end += wrap) {
      if (!ends_well(audio)) continue;
      info_.warn("The audio is longer than the 4 GiB that its header can count; all of it was read.");
      return audio;
    }
  }
  if (claimed.end <= end && !claimed.empty()) {
    const bool header_accounts_for_rest = container_end == end && end - claimed.end < claimed.size() / 8;
    const bool only_padding_follows =
        end - claimed.end <= 1 << 16 && skip_zeros(*source_.file, {claimed.end, end}, source_.stop) == end;
    if (header_accounts_for_rest || only_padding_follows) return claimed;
  }
  const Range audio{claimed.begin, start_of_trailing_chunks(claimed.begin)};
  const bool placeholder = claimed.size() >= 0x7FFF0000 && (claimed.size() + 0x10000) % 0x80000000 <= 0x10000;
  if (claimed.empty()) {
    info_.warn(
        "The header gives the audio a size of 0, as when a recorder never closes its file; all that is there was "
        "read.");
  } else if (placeholder) {
    info_.warn("The header has a placeholder for the audio's size, as in a streamed file; all that is there was read.");
  } else if (claimed.end > audio.end) {
    info_.warn(fmt::format("The file is truncated: it holds {} of the {} bytes of audio that its header promises.",
                           audio.size(), claimed.size()));
  } else {
    info_.warn(
        fmt::format("The header counts {} bytes of audio but the file holds {}, as after a power cut; all were read.",
                    claimed.size(), audio.size()));
  }
  return audio;
}

Layout pcm_layout(const Source& source, FileInfo info, const PcmFormat& format, std::vector<Range> ranges) {
  for (Range& range : ranges) range.end -= range.size() % format.frame_bytes();
  Splice samples{source.file, "", std::move(ranges)};
  if (samples.size() == 0) source.refuse("it has no samples");
  info.encoding = encoding_name(format.unused_top_bits == 8 ? SF_FORMAT_PCM_24 : format.encoding);
  return {std::move(info), format, {std::move(samples)}};
}

}  // namespace hopscope
