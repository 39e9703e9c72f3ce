#include "engine/audio/recorder_gaps.hpp"

#include <cmath>

#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t marker_bytes = 512;
constexpr std::int64_t marker_samples = marker_bytes / 2;

bool is_triggered(const Source& source, const FileInfo& info) {
  const auto is_so_named = [](std::string_view name) {
    return name.size() > 5 && to_lower(name).ends_with("t.wav") &&
           std::isdigit(static_cast<unsigned char>(name[name.size() - 6])) != 0;
  };
  const auto tells_of_trigger = [](const FileInfo::Tag& tag) {
    return tag.value.find("AudioMoth") != std::string::npos && tag.value.find("threshold was") != std::string::npos;
  };
  return is_so_named(source.file->name()) || is_so_named(info.guano_field("Original Filename")) ||
         std::ranges::any_of(info.tags, tells_of_trigger);
}

/// How many blocks a block stands for; 0 where it is sound. 32 samples of +1 or -1 spell that, and zeros follow.
std::int64_t blocks_marked_by(std::string_view block) {
  constexpr std::size_t bits = 32;
  std::int64_t count = 0;
  for (std::size_t bit = 0; bit < bits; ++bit) {
    const auto sample = static_cast<std::int16_t>(little_endian(block, 2 * bit, 2));
    if (std::abs(sample) != 1) return 0;
    if (sample == 1) count |= std::int64_t{1} << bit;
  }
  return block.find_first_not_of('\0', 2 * bits) == std::string_view::npos ? count : 0;
}

}  // namespace

void place_harp_stretches(std::string_view chunk, Layout& layout) {
  constexpr std::size_t deployment_bytes = 56;
  constexpr std::size_t entry_bytes = 32;
  constexpr double clock_step_s = 0.002;  // Starts are given in milliseconds.
  const PcmFormat& format = layout.pcm.value();
  const std::int64_t stored_length = layout.streams.front().size() / format.frame_bytes();
  SamplePlacement& placement = layout.info.time_base.placement;

  std::optional<StartTime> first;
  std::int64_t stored = 0;
  for (std::size_t at = deployment_bytes; at + entry_bytes <= chunk.size() && stored < stored_length;
       at += entry_bytes) {
    const auto field = [&](std::size_t offset, std::size_t bytes = 1) {
      return static_cast<int>(little_endian(chunk, at + offset, bytes));
    };
    const auto start =
        StartTime::of({2000 + field(0), field(1), field(2), field(3), field(4), field(5) + field(6, 2) / 1e3});
    if (!first) first = start;
    const double late_s =
        start ? start->seconds_since(*first) - static_cast<double>(placement.placed_length(stored)) / format.rate_hz
              : 0;
    if (!start || late_s < -1 || late_s * format.rate_hz > static_cast<double>(limits::max_frames)) {
      layout.info.warn("A stretch has an impossible time in the HARP header, and follows the one before it.");
    } else if (late_s > clock_step_s) {
      placement.add_break({stored, stored}, std::llround(late_s * format.rate_hz));
    }
    stored += static_cast<std::int64_t>(little_endian(chunk, at + 12, 4)) / format.frame_bytes();
  }
  if (first) first->source = TimeSource::harp;
  layout.info.offer_start(first);
}

void place_triggered_stretches(const Source& source, Layout& layout) {
  const Splice& stream = layout.streams.front();
  const bool suits =
      layout.pcm == PcmFormat{.rate_hz = layout.pcm->rate_hz, .channels = 1} && stream.ranges.size() == 1;
  SamplePlacement& placement = layout.info.time_base.placement;
  if (!suits || !placement.breaks().empty() || !is_triggered(source, layout.info)) return;

  constexpr std::int64_t read_bytes = 1 << 18;
  const Range audio = stream.ranges.front();
  for (auto first = ceil_div(audio.begin, marker_bytes) * marker_bytes; first < audio.end; first += read_bytes) {
    const std::string bytes = source.bytes(first, std::min(read_bytes, audio.end - first));
    for (std::int64_t at = 0; at + marker_bytes <= std::ssize(bytes); at += marker_bytes) {
      const std::int64_t blocks = blocks_marked_by(std::string_view(bytes).substr(at, marker_bytes));
      const std::int64_t stored = (first + at - audio.begin) / 2;
      if (blocks > 0) placement.add_break({stored, stored + marker_samples}, blocks * marker_samples);
    }
  }
}

}  // namespace hopscope
