#include <fmt/core.h>

#include "engine/audio/containers/chunks.hpp"
#include "engine/audio/metadata/wav_metadata.hpp"
#include "engine/audio/radio/wav_chunks.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t most_metadata_bytes = 1 << 16;
constexpr std::int64_t most_list_bytes = 4 << 20;
enum FormatTag {
  integer_tag = 1,
  float_tag = 3,
  alaw_tag = 6,
  mulaw_tag = 7,
  mpeg_tag = 0x55,
  extensible_tag = 0xFFFE
};

/// One WAV file; several may stand end to end.
struct Wave {
  std::string name;
  ChunkStyle style;
  std::string format;  ///< The fmt chunk's body.
  std::optional<Range> audio;
  std::vector<Chunk> metadata;
  std::int64_t end = 0;
  radio::KiwiBlocks kiwi = {};

  std::int64_t field(std::size_t at, std::size_t bytes) const {
    return static_cast<std::int64_t>(style.number(format, at, bytes));
  }
  std::int64_t tag() const { return field(0, 2) == extensible_tag ? field(24, 4) & 0xFFFF : field(0, 2); }
};

bool starts_wave(std::string_view id) {
  return id == "RIFF" || id == "RIFX" || id == "RF64" || id == "BW64" || id == "riff";
}

Wave read_wave(const Source& source, std::int64_t begin, FileInfo& info) {
  const auto magic = source.bytes(begin, 4);
  Wave wave{magic == "RIFF" ? "WAV" : magic, {magic == "RIFX"}};
  if (magic == "riff") wave = {"Wave64", {false, 16, 8, 8, true}};
  ChunkWalker walker(source, wave.style, info);
  const auto outer = walker.chunk_at(begin);
  if (!outer) return wave;
  std::optional<std::int64_t> long_size;
  wave.end = outer->body.begin + wave.style.id_bytes;
  for (int count = 0; count < most_chunks; ++count) {
    auto chunk = walker.chunk_at(wave.end);
    if (!chunk || starts_wave(chunk->id)) break;
    if (chunk->id == "kiwi" && !wave.audio) wave.kiwi = radio::KiwiBlocks::read(source, wave.end);
    if (!wave.kiwi.bytes.empty()) {
      wave.audio = wave.kiwi.bytes.front();
      wave.end = wave.kiwi.end;
      if (wave.end > source.range.end) info.warn("The file is cut off inside its last block of samples.");
      if (wave.end + 64 < source.range.end)
        info.warn("The file is damaged after some blocks of samples; the rest was left out.");
      break;
    }
    if (chunk->id == "data" && (!wave.audio || wave.audio->empty())) {
      if (long_size && chunk->body.size() == 0xFFFFFFFF) chunk->body.end = chunk->body.begin + *long_size;
      wave.audio = chunk->body = walker.audio_extent(chunk->body, outer->body.end);
    } else if (chunk->body.end > source.range.end) {
      break;
    } else if (chunk->id == "fmt " && wave.format.empty()) {
      wave.format = source.bytes(chunk->body.begin, std::min(chunk->body.size(), most_metadata_bytes));
    } else if (chunk->id == "ds64") {
      long_size = std::min(little_endian(source.bytes(chunk->body.begin, 16), 8, 8), std::uint64_t{1} << 60);
    } else if (wave.metadata.size() < 64) {
      wave.metadata.push_back(*chunk);
    }
    wave.end = walker.after(chunk->body);
  }
  return wave;
}

/// Whether 24-bit samples fill the low three bytes of their words, as ALSA writes them, and not the high three.
bool is_low_justified(const Source& source, const Wave& wave) {
  const auto middle = wave.audio->begin + wave.audio->size() / 8 * 4;
  for (const auto first : {wave.audio->begin, middle}) {
    const auto bytes = source.bytes(first, std::min(most_metadata_bytes, wave.audio->end - first));
    for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
      const auto top = wave.style.number(bytes, at, 4) >> 24;
      if (top != 0 && top != 0xFF) return false;
    }
  }
  return true;
}

std::optional<PcmFormat> pcm_format(const Source& source, const Wave& wave, FileInfo& info) {
  const auto tag = wave.tag();
  if (tag != integer_tag && tag != float_tag && tag != alaw_tag && tag != mulaw_tag) return std::nullopt;
  const auto channels = wave.field(2, 2);
  const auto rate_hz = wave.field(4, 4);
  const auto byte_rate = wave.field(8, 4);
  const auto block_align = wave.field(12, 2);
  const auto bits = wave.field(14, 2);
  PcmFormat format{0, wave.style.big_endian, static_cast<int>(rate_hz), static_cast<int>(channels)};
  auto bytes = (bits + 7) / 8;
  if (block_align == 4 * channels && byte_rate != rate_hz * channels * bytes && bytes == 3) {
    bytes = 4;
    format.unused_top_bits = is_low_justified(source, wave) ? 8 : 0;
    info.warn("The header says 24 bits but each sample takes 4 bytes; they were read that way.");
  } else if (block_align != bytes * channels) {
    info.warn("The header's block align contradicts its channels and bit depth, and was ignored.");
  } else if (byte_rate != (rate_hz * block_align & 0xFFFFFFFF)) {
    info.warn("The header's byte rate contradicts its sample rate and bit depth, and was ignored.");
  }
  format.encoding = pcm_encoding(bytes, tag == float_tag);
  if (format.encoding == SF_FORMAT_PCM_S8) format.encoding = SF_FORMAT_PCM_U8;
  if (tag == alaw_tag || tag == mulaw_tag) format.encoding = tag == alaw_tag ? SF_FORMAT_ALAW : SF_FORMAT_ULAW;
  if (format.encoding == 0) source.refuse(fmt::format("its samples have {} bits, which cannot be read", bits));
  return format;
}

/// Of integer samples; 0 for others. They may be fewer than a sample's bytes hold.
int valid_bits_of(const Wave& wave) {
  const std::int64_t bits = wave.field(14, 2);
  const std::int64_t valid = wave.field(0, 2) == extensible_tag ? wave.field(18, 2) : 0;
  constexpr std::int64_t fewest_bits = 8;
  return wave.tag() == integer_tag ? static_cast<int>(valid >= fewest_bits && valid < bits ? valid : bits) : 0;
}

/// A compressed WAV file again, with true sizes.
Splice mended(const Source& source, const Wave& wave, const std::vector<Range>& audio) {
  Splice splice{source.file, "", audio};
  const auto size = [&](std::uint64_t value) {
    value = std::min<std::uint64_t>(value, 0xFFFFFFFF);
    return wave.style.big_endian ? to_big_endian(value, 4) : to_little_endian(value, 4);
  };
  const auto format = wave.format + std::string(wave.format.size() % 2, '\0');
  const auto chunks = "WAVEfmt " + size(format.size()) + format + "data" + size(splice.size());
  splice.header = (wave.style.big_endian ? "RIFX" : "RIFF") + size(chunks.size() + splice.size()) + chunks;
  return splice;
}

std::vector<Range> joined_audio(const Source& source, const Wave& first, FileInfo& info) {
  std::vector<Range> audio{*first.audio};
  for (auto at = first.end; audio.size() < most_chunks;) {
    at = skip_leading_tags(*source.file, {at, source.range.end}, source.stop).begin;
    if (!starts_wave(source.bytes(at, 4))) break;
    const Wave next = read_wave(source, at, info);
    if (!next.audio || next.format.substr(0, 16) != first.format.substr(0, 16) || next.name != first.name) {
      info.warn("Another WAV file, damaged or in a different format, follows the audio and was left out.");
      break;
    }
    audio.push_back(*next.audio);
    at = next.end;
  }
  if (audio.size() > 1) info.warn(fmt::format("This is {} WAV files joined end to end; all were read.", audio.size()));
  return audio;
}

}  // namespace

Layout walk_wav(const Source& source) {
  FileInfo info;
  const Wave wave = read_wave(source, source.range.begin, info);
  if (wave.format.size() < 16) source.refuse(wave.audio ? "its header has no format chunk" : header_cut);
  if (!wave.audio)
    source.refuse(wave.end == source.range.end ? "it has no samples"
                                               : "its header is cut off or damaged before the samples");
  source.check_stream(wave.field(4, 4), wave.field(2, 2));
  info.format = wave.name;
  WavMetadata metadata(static_cast<int>(wave.field(4, 4)), info);
  std::string harp_chunk;
  for (const Chunk& chunk : wave.metadata) {
    const bool is_list = chunk.id == "harp" || chunk.id == "cue " || to_lower(chunk.id) == "list";
    const auto body =
        source.bytes(chunk.body.begin, std::min(chunk.body.size(), is_list ? most_list_bytes : most_metadata_bytes));
    metadata.read(chunk.id, body);
    if (chunk.id == "harp") harp_chunk = body;
    if (chunk.id == "auxi") radio::read_auxi(body, info);
  }
  metadata.finish();

  const auto audio = wave.kiwi.bytes.empty() ? joined_audio(source, wave, info) : wave.kiwi.bytes;
  if (const auto format = pcm_format(source, wave, info)) {
    if (!wave.kiwi.bytes.empty()) wave.kiwi.describe(*format, info);
    Layout layout = pcm_layout(source, info, *format, audio);
    layout.harp_chunk = harp_chunk;
    layout.valid_bits = valid_bits_of(wave);
    return layout;
  }
  if (wave.audio->empty()) source.refuse("it has no samples");
  if (auto mpeg = wave.tag() == mpeg_tag ? walk_mpeg({source.file, *wave.audio}) : std::nullopt) {
    return {.info = info, .streams = mpeg->streams, .losses = mpeg->losses};
  }
  return {info, std::nullopt, {mended(source, wave, audio)}};
}

}  // namespace hopscope
