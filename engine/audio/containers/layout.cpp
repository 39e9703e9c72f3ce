#include "engine/audio/containers/layout.hpp"

#include <fmt/core.h>

#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope {
namespace {
using namespace std::string_view_literals;

struct Magic {
  std::size_t at;
  std::string_view bytes;
  const char* name;
};

/// Containers that only ffmpeg reads.
const char* foreign_container(std::string_view head) {
  for (const Magic magic : {Magic{4, "ftyp", "MP4"},
                            {4, "moov", "MOV"},
                            {4, "mdat", "MOV"},
                            {4, "wide", "MOV"},
                            {0, "\x1A\x45\xDF\xA3", "Matroska/WebM"},
                            {8, "AVI ", "AVI"},
                            {0, "\x30\x26\xB2\x75", "ASF"},
                            {0, "FLV\1", "FLV"},
                            {0, "#!AMR", "AMR"},
                            {0, "wvpk", "WavPack"},
                            {0, "MAC ", "APE"},
                            {0, "TTA1", "TTA"},
                            {0, "DSD ", "DSF"},
                            {0, "\x06\x0E\x2B\x34", "MXF"},
                            {0, "\0\0\1\xBA"sv, "MPEG"},
                            {0, "\x0B\x77", "AC-3"}}) {
    if (has_at(head, magic.at, magic.bytes)) return magic.name;
  }
  for (const std::size_t packet : {188, 192}) {
    const auto synced = [&](std::size_t index) { return has_at(head, packet - 188 + index * packet, "G"); };
    if (synced(0) && synced(1) && synced(2) && synced(3)) return "MPEG-TS";
  }
  const auto is_adts = [&](std::size_t at) { return (big_endian(head, at, 2) & 0xFFF6) == 0xFFF0; };
  const auto frame_bytes = big_endian(head, 3, 3) >> 5 & 0x1FFF;
  return is_adts(0) && frame_bytes > 6 && is_adts(frame_bytes) ? "AAC" : nullptr;
}

[[noreturn]] void refuse_unknown(const Source& source, std::string_view head) {
  if (skip_zeros(*source.file, source.range, source.stop) == source.range.end) {
    source.refuse("it holds only zero bytes, so the recorder reserved the space but never wrote to it");
  }
  const auto text = to_lower(trim(to_utf8(head)));
  if (text.starts_with("version https://git-lfs")) {
    source.refuse("it is a Git LFS pointer, not the audio; fetch that with 'git lfs pull'");
  }
  if (text.starts_with('<') && (text.find("html") != std::string::npos || text.find("<body") != std::string::npos)) {
    source.refuse("it is an HTML page, not audio, so its download probably failed");
  }
  if (head.starts_with("PK\3\4") || head.starts_with("\x1F\x8B\x08"))
    source.refuse("it is an archive; unpack it first");
  if (head.starts_with("\0\5\x16\7"sv)) source.refuse("it is a macOS companion file, not the audio of that name");
  if (std::all_of(head.begin(), head.end(), [](char c) { return c >= ' ' || c == '\n' || c == '\r' || c == '\t'; })) {
    source.refuse("it is text, not audio or a table of samples");
  }
  throw FileError("open", source.file->name(), "it has no audio header", FileFault::headerless);
}

}  // namespace

void Source::check_stream(std::int64_t rate_hz, std::int64_t channels) const {
  if (channels < 1 || channels > limits::max_channels) {
    refuse(fmt::format("it claims {} channels, and the limit is 1 to {}", channels, limits::max_channels));
  }
  if (rate_hz < 1 || rate_hz > limits::max_rate_hz) {
    refuse(fmt::format("it claims a sample rate of {} Hz, and the limit is 1 to {}", rate_hz, limits::max_rate_hz));
  }
}

Layout find_layout(const std::shared_ptr<const File>& file, const std::stop_token& stop) {
  Source source{file, {0, file->size()}, stop};
  if (source.range.empty()) source.refuse("it is empty");
  source.range = drop_trailing_tags(*file, skip_leading_tags(*file, source.range, stop));
  if (source.range.empty()) source.refuse("it has a tag but no samples");
  const auto head = source.bytes(source.range.begin, 16384);
  const auto magic = head.substr(0, 4);
  const bool is_riff = magic == "RIFF" || magic == "RIFX" || magic == "RF64" || magic == "BW64";
  if (magic == "riff" || (is_riff && (head.size() < 12 || has_at(head, 8, "WAVE")))) return walk_wav(source);
  if (magic == "FORM" && (head.size() < 12 || has_at(head, 8, "AIF"))) return walk_aiff(source);
  if (magic == "caff") return walk_caf(source);
  if (magic == "fLaC") return walk_flac(source);
  if (magic == "OggS") return walk_ogg(source);
  if (const char* name = foreign_container(head)) return {{name}};
  if (auto layout = walk_mpeg(source)) return *layout;
  // libsndfile would take any bytes that start like an MPEG frame for one.
  if (!head.starts_with('\xFF')) {
    const SoundFile probe(source.whole());
    if (probe.is_open()) return {{container_name(probe.info().format)}, std::nullopt, {source.whole()}};
  }
  refuse_unknown(source, head);
}

}  // namespace hopscope
