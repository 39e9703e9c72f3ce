// AIFF and CAF. Uncompressed samples are located here, since both can be streamed or left unclosed as WAV can.

#include <bit>
#include <cmath>
#include <map>

#include "engine/audio/containers/chunks.hpp"
#include "engine/base/text.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope {
namespace {

struct Contents {
  std::map<std::string, std::string> small_chunks;
  std::optional<Range> audio;
};

/// The audio chunk's body starts with `preamble_bytes` that are not samples.
Contents read_chunks(const Source& source, ChunkStyle style, std::int64_t at, std::string_view audio_id,
                     int preamble_bytes, FileInfo& info) {
  ChunkWalker walker(source, style, info);
  Contents contents;
  for (int count = 0; count < most_chunks; ++count) {
    auto chunk = walker.chunk_at(at);
    if (!chunk) break;
    if (chunk->id == audio_id && !contents.audio) {
      const auto begin = std::min(chunk->body.begin + preamble_bytes, source.range.end);
      const bool open_ended = source.bytes(chunk->body.begin - 8, 8) == std::string(8, '\xFF');  // CAF allows this.
      const Range claimed{begin, open_ended ? source.range.end : std::max(begin, chunk->body.end)};
      contents.audio = chunk->body = walker.audio_extent(claimed, 0);
    } else if (contents.small_chunks.size() < 64) {
      contents.small_chunks[chunk->id] =
          source.bytes(chunk->body.begin, std::min<std::int64_t>(chunk->body.size(), 1 << 16));
    }
    at = walker.after(chunk->body);
  }
  if (!contents.audio) source.refuse(header_cut);
  return contents;
}

PcmFormat checked_format(const Source& source, double rate_hz, std::uint64_t channels) {
  constexpr double least_rate_hz = 1e-6;
  const auto rate = rate_hz > least_rate_hz && rate_hz < 1e15 ? std::max(1LL, std::llround(rate_hz)) : 0;
  source.check_stream(rate, static_cast<std::int64_t>(channels));
  return {0, true, static_cast<int>(rate), static_cast<int>(channels)};
}

Layout at_rate(Layout layout, double rate_hz) {
  if (rate_hz != std::round(rate_hz)) layout.exact_rate_hz = rate_hz;
  return layout;
}

}  // namespace

Layout walk_aiff(const Source& source) {
  FileInfo info{"AIFF"};
  auto contents = read_chunks(source, {true}, source.range.begin + 12, "SSND", 8, info);
  const auto& common = contents.small_chunks["COMM"];
  if (common.size() < 18) source.refuse(header_cut);
  for (const auto& [id, name] : {std::pair{"NAME", "title"}, {"AUTH", "artist"}, {"ANNO", "comment"}}) {
    info.add_tag(name, contents.small_chunks[id]);
  }
  const double rate_hz =
      std::ldexp(static_cast<double>(big_endian(common, 10, 8)), static_cast<int>(big_endian(common, 8, 2)) - 16446);
  auto format = checked_format(source, rate_hz, big_endian(common, 0, 2));
  const auto codec = common.size() >= 22 ? to_lower(common.substr(18, 4)) : "none";
  if (codec == "none" || codec == "twos" || codec == "sowt" || codec == "in24" || codec == "in32") {
    format.encoding = pcm_encoding(static_cast<std::int64_t>(big_endian(common, 6, 2) + 7) / 8, false);
  }
  if (codec == "fl32" || codec == "fl64") format.encoding = pcm_encoding(codec == "fl32" ? 4 : 8, true);
  if (format.encoding == 0) return at_rate({info, std::nullopt, {source.whole()}}, rate_hz);
  format.big_endian = codec != "sowt";
  Range audio = *contents.audio;
  const auto offset = static_cast<std::int64_t>(big_endian(source.bytes(audio.begin - 8, 4), 0, 4));
  audio.begin = std::min(audio.end, audio.begin + offset);
  // Some writers count the chunk's pad byte as audio.
  if (static_cast<std::int64_t>(big_endian(common, 2, 4)) * format.frame_bytes() == audio.size() - 1) --audio.end;
  return at_rate(pcm_layout(source, info, format, {audio}), rate_hz);
}

Layout walk_caf(const Source& source) {
  FileInfo info{"CAF"};
  auto contents = read_chunks(source, {true, 4, 8, 1}, source.range.begin + 8, "data", 4, info);
  const auto& description = contents.small_chunks["desc"];
  if (description.size() < 32) source.refuse(header_cut);
  const auto& strings = contents.small_chunks["info"];
  const auto fields = split(std::string_view(strings).substr(std::min<std::size_t>(4, strings.size())), '\0');
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) info.add_tag(to_utf8(fields[i]), fields[i + 1]);
  const auto rate_hz = std::bit_cast<double>(big_endian(description, 0, 8));
  auto format = checked_format(source, rate_hz, big_endian(description, 24, 4));
  const auto flags = big_endian(description, 12, 4);
  format.encoding =
      pcm_encoding(static_cast<std::int64_t>(big_endian(description, 16, 4)) / format.channels, (flags & 1) != 0);
  format.big_endian = (flags & 2) == 0;
  if (!has_at(description, 8, "lpcm") || format.encoding == 0)
    return at_rate({info, std::nullopt, {source.whole()}}, rate_hz);
  return at_rate(pcm_layout(source, info, format, {*contents.audio}), rate_hz);
}

}  // namespace hopscope
