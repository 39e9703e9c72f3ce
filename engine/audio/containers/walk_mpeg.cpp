// MP3 and MP2. libsndfile stops at the length that a Xing header claims, or that it guesses from the first frame's
// bit rate. So the frames are counted here, and each run of them gets a header that tells the truth.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "engine/audio/containers/layout.hpp"

namespace hopscope {
namespace {

struct FrameHeader {
  std::uint32_t bits = 0;

  bool is_version_1() const { return (bits >> 19 & 3) == 3; }
  bool is_layer_3() const { return (bits >> 17 & 3) == 1; }
  bool is_mono() const { return (bits >> 6 & 3) == 3; }
  bool matches(FrameHeader other) const {
    return ((bits ^ other.bits) & 0xFFFE0C00) == 0 && is_mono() == other.is_mono();
  }
  std::size_t xing_offset() const { return 4 + (is_version_1() ? (is_mono() ? 17 : 32) : (is_mono() ? 9 : 17)); }

  int frame_samples() const { return is_layer_3() && !is_version_1() ? 576 : 1152; }

  /// 0 where these bits are no frame header of layer 2 or 3.
  int frame_bytes() const {
    constexpr std::array layer_3{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0};
    constexpr std::array layer_2{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 0};
    constexpr std::array low_rates{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0};
    const auto version = bits >> 19 & 3;
    const int rate_hz =
        std::array{44100, 48000, 32000, 0}.at(bits >> 10 & 3) >> (version == 3 ? 0 : (version == 2 ? 1 : 2));
    const int kbps = (is_version_1() ? (is_layer_3() ? layer_3 : layer_2) : low_rates).at(bits >> 12 & 15);
    if (bits >> 21 != 0x7FF || version == 1 || !(is_layer_3() || (bits >> 17 & 3) == 2) || rate_hz == 0 || kbps == 0)
      return 0;
    return (is_layer_3() && !is_version_1() ? 72000 : 144000) * kbps / rate_hz + static_cast<int>(bits >> 9 & 1);
  }
};

/// Frames that belong to one encoding.
struct Run {
  FrameHeader first;
  std::vector<Range> ranges;
  std::int64_t frames = 0;
  std::optional<std::int64_t> claimed_frames;  ///< By the Xing header that ranges then starts with.
  int xing_bytes = 0;

  /// Bytes between two frames that are no frames.
  struct Damage {
    std::int64_t after_frames = 0;
    std::int64_t bytes = 0;
  };
  std::vector<Damage> damage = {};
  bool is_cut_short = false;
};

class FrameScanner {
 public:
  explicit FrameScanner(const Source& source) : source_(source) {}

  std::string_view bytes(std::int64_t at) {
    constexpr std::int64_t block_bytes = 1 << 18;
    if (at < begin_ || at + 64 > begin_ + block_bytes || block_.empty())
      block_ = source_.bytes(begin_ = at, block_bytes);
    return std::string_view(block_).substr(std::min<std::size_t>(at - begin_, block_.size()));
  }
  FrameHeader header(std::int64_t at) { return {static_cast<std::uint32_t>(big_endian(bytes(at), 0, 4))}; }

  /// One header can be chance; several in a row, or a row that ends with the file, cannot.
  bool starts_frames(std::int64_t at) {
    const FrameHeader first = header(at);
    for (int count = 0; count < 5 && (count < 2 || at != source_.range.end); ++count) {
      if (header(at).frame_bytes() == 0 || !header(at).matches(first)) return false;
      at += header(at).frame_bytes();
    }
    return true;
  }
  std::int64_t find_frames(Range range) {
    while (!range.empty() && !starts_frames(range.begin)) ++range.begin;
    return range.begin;
  }

 private:
  const Source& source_;
  std::int64_t begin_ = 0;
  std::string block_;
};

Splice to_splice(const Source& source, Run run) {
  if (run.claimed_frames == run.frames || !run.first.is_layer_3()) return {source.file, "", run.ranges};

  if (run.claimed_frames && !run.damage.empty()) {
    // The header stays but for its count, since it also says by how much the encoder has delayed the sound.
    std::string xing = source.bytes(run.ranges.front().begin, run.xing_bytes);
    xing.replace(std::min(xing.size(), run.first.xing_offset() + 8), 4, to_big_endian(run.frames, 4));
    run.ranges.front().begin += run.xing_bytes;
    return {source.file, xing, run.ranges};
  }
  run.ranges.front().begin += run.xing_bytes;
  const FrameHeader header{(run.first.bits & ~0xF200U) | 0x19000U};  // No checksum or padding; a middling bit rate.
  auto frame = to_big_endian(header.bits, 4);
  frame.resize(header.xing_offset());
  frame += "Xing" + to_big_endian(1, 4) + to_big_endian(run.frames, 4);
  frame.resize(header.frame_bytes());
  return {source.file, frame, run.ranges};
}

bool is_xing_frame(FrameHeader header, std::string_view bytes) {
  return header.is_layer_3() &&
         (has_at(bytes, header.xing_offset(), "Xing") || has_at(bytes, header.xing_offset(), "Info"));
}

/// Frames have no numbers, so what damage has taken is told from its size. A Xing header makes the total exact.
void add_losses(const Run& run, Layout& layout) {
  std::int64_t intact_bytes = -run.xing_bytes;
  for (const Range range : run.ranges) intact_bytes += range.size();
  std::int64_t damaged_bytes = 0;
  for (const Run::Damage damage : run.damage) damaged_bytes += damage.bytes;
  if (damaged_bytes == 0) return;

  const bool has_count = run.claimed_frames > run.frames && !run.is_cut_short;
  const double frames_per_byte =
      has_count ? static_cast<double>(*run.claimed_frames - run.frames) / static_cast<double>(damaged_bytes)
                : static_cast<double>(run.frames) / static_cast<double>(intact_bytes);
  // Decoding drops an encoder's usual delay. The frame before the damage is partly damaged itself.
  constexpr std::int64_t delay_samples = 1105;
  const std::int64_t frame_samples = run.first.frame_samples();
  for (const auto [after_frames, bytes] : run.damage) {
    const std::int64_t lost_frames = std::llround(static_cast<double>(bytes) * frames_per_byte);
    if (lost_frames == 0) continue;
    layout.losses.push_back({.stream = layout.streams.size(),
                             .after_frames = std::max<std::int64_t>(1, after_frames * frame_samples - delay_samples),
                             .lost_frames = lost_frames * frame_samples});
    layout.info.warn("Part of the file is damaged, and shows as a gap.");
  }
}

/// Adds the frame at `at` to the last run, or starts a run with it.
void add_frame(std::vector<Run>& runs, std::int64_t at, FrameHeader header, std::string_view bytes) {
  const auto offset = header.xing_offset();
  const bool is_xing = is_xing_frame(header, bytes);
  if (runs.empty() || is_xing || !header.matches(runs.back().first)) runs.push_back({header});
  Run& run = runs.back();
  if (is_xing) {
    run.xing_bytes = header.frame_bytes();
    const auto frames = static_cast<std::int64_t>(big_endian(bytes, offset + 8, 4));
    if ((big_endian(bytes, offset + 4, 4) & 1) != 0 && frames > 0) run.claimed_frames = frames;
  } else {
    ++run.frames;
  }
  if (run.ranges.empty() || run.ranges.back().end != at) run.ranges.push_back({at, at});
  run.ranges.back().end = at + header.frame_bytes();
}

}  // namespace

std::optional<Layout> walk_mpeg(const Source& source) {
  FrameScanner scanner(source);
  const auto end = source.range.end;
  const auto after_padding = skip_zeros(*source.file, source.range, source.stop);
  const Range near_start = source.range.within({after_padding, after_padding + 4096});
  auto at = scanner.find_frames(near_start);
  if (at >= near_start.end) return std::nullopt;
  Layout layout{{scanner.header(at).is_layer_3() ? "MP3" : "MP2"}};
  const Range leading_tags{0, source.range.begin};
  std::vector<Run> runs;
  std::int64_t frame_bytes = 0;
  for (const auto first = at; at < end;) {
    const FrameHeader header = scanner.header(at);
    if (header.frame_bytes() == 0 ||
        (!runs.empty() && !header.matches(runs.back().first) && !scanner.starts_frames(at))) {
      // Steady tones in headerless PCM can pass for a few frames, but not for most of a file.
      if (source.range.begin == 0 && frame_bytes < 16384 && end - first > 65536 && runs.back().xing_bytes == 0)
        return std::nullopt;
      const bool is_tag = scanner.bytes(at).starts_with("TAG") || scanner.bytes(at).starts_with("ID3");
      const auto after_id3v1 = scanner.bytes(at).starts_with("TAG") ? std::min(end, at + 128) : at;
      const auto after_tags = skip_leading_tags(*source.file, {after_id3v1, end}, source.stop).begin;
      const auto damage_begin = is_tag ? after_tags : at;
      at = scanner.find_frames({std::max(after_tags, at + 1), end});
      const bool goes_on = at < end && scanner.header(at).matches(runs.back().first) &&
                           !is_xing_frame(scanner.header(at), scanner.bytes(at));
      if (goes_on && at > damage_begin) runs.back().damage.push_back({runs.back().frames, at - damage_begin});
    } else if (at + header.frame_bytes() > end) {
      if (!runs.empty()) runs.back().is_cut_short = true;
      layout.info.warn("The file is truncated: its last frame is cut short.");
      break;
    } else {
      add_frame(runs, at, header, scanner.bytes(at));
      at += header.frame_bytes();
      frame_bytes += header.frame_bytes();
    }
  }
  std::erase_if(runs, [](const Run& run) { return run.frames == 0; });
  if (runs.empty()) source.refuse("it has no samples");
  if (runs.size() > 1) layout.info.warn(fmt::format("This is {} MP3 files joined end to end.", runs.size()));
  for (const Run& run : runs) {
    add_losses(run, layout);
    if (run.claimed_frames && run.claimed_frames != run.frames && run.damage.empty()) {
      layout.info.warn(fmt::format("The header counts {} MP3 frames but the file holds {}; those were read.",
                                   *run.claimed_frames, run.frames));
    }
    layout.streams.push_back(to_splice(source, run));
  }
  // libsndfile finds the title and artist in the ID3 tag.
  auto& first = layout.streams.front();
  if (first.header.empty() && source.file->read_text(0, 3) == "ID3")
    first.ranges.insert(first.ranges.begin(), leading_tags);
  return layout;
}

}  // namespace hopscope
