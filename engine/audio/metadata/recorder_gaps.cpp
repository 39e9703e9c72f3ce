#include "engine/audio/metadata/recorder_gaps.hpp"

#include <algorithm>
#include <cmath>

#include "engine/audio/bytes.hpp"
#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

// An AudioMoth's marker is 32 samples of +1 or -1 that spell a number of blocks, lowest bit first, and then zeros.
constexpr std::int64_t marker_samples = 256;
constexpr std::int64_t marker_bits = 32;
constexpr std::int64_t marker_zeros = marker_samples - marker_bits;

/// How many blocks a marker stands for; 0 where these samples are none.
std::int64_t blocks_marked_by(std::span<const float> block) {
  constexpr float one_step = 1.0F / 32768;
  std::int64_t count = 0;
  for (std::int64_t bit = 0; bit < marker_bits; ++bit) {
    if (std::abs(block[bit]) != one_step) return 0;
    if (block[bit] > 0) count |= std::int64_t{1} << bit;
  }
  return std::ranges::all_of(block.subspan(marker_bits), [](float sample) { return sample == 0; }) ? count : 0;
}

/// Adds those that start in the first `starts` samples. A marker lies on a 512-byte border of the original file, but a
/// copy with another header has moved that, so one may start anywhere.
void add_markers(std::span<const float> samples, std::int64_t first_sample, std::int64_t starts,
                 std::vector<Range>& markers) {
  for (std::int64_t probe = marker_bits; probe < std::ssize(samples); probe += marker_zeros) {
    if (samples[probe] != 0) continue;
    std::int64_t first_zero = probe;
    while (first_zero > probe - marker_zeros + 1 && first_zero > 0 && samples[first_zero - 1] == 0) --first_zero;

    const std::int64_t start = first_zero - marker_bits;
    if (start < 0 || start >= starts || start + marker_samples > std::ssize(samples)) continue;
    if (const std::int64_t blocks = blocks_marked_by(samples.subspan(start, marker_samples)))
      markers.push_back({first_sample + start, first_sample + start + blocks * marker_samples});
  }
}

}  // namespace

void place_harp_stretches(std::string_view chunk, const Recording& stored, int sample_bytes, FileInfo& info) {
  const double header_rate_hz = info.time_base.header_rate_hz;
  // Version 2 adds a float for each channel to the deployment's part, and to each stretch's. Some write a digit.
  const bool is_version_2 = chunk.starts_with('\2') || chunk.starts_with('2');
  const std::size_t added_bytes = is_version_2 ? std::size_t{4} * stored.channels() : 0;
  const std::size_t deployment_bytes = 56 + added_bytes;
  const std::size_t entry_bytes = 32 + added_bytes;
  constexpr double clock_step_s = 0.002;  // Starts are given in milliseconds.

  const std::int64_t frame_bytes = std::int64_t{stored.channels()} * sample_bytes;
  SamplePlacement& placement = info.time_base.placement;
  std::optional<StartTime> first;
  std::int64_t stored_samples = 0;
  for (std::size_t at = deployment_bytes; at + entry_bytes <= chunk.size() && stored_samples < stored.length();
       at += entry_bytes) {
    const auto field = [&](std::size_t offset, std::size_t bytes = 1) {
      return static_cast<int>(little_endian(chunk, at + offset, bytes));
    };
    const auto start =
        StartTime::of({2000 + field(0), field(1), field(2), field(3), field(4), field(5) + field(6, 2) / 1e3});
    if (!first) first = start;

    const double reached_s = static_cast<double>(placement.placed_length(stored_samples)) / header_rate_hz;
    const double late_s = start ? start->seconds_since(*first) - reached_s : 0;
    if (!start || late_s < -1 || late_s * header_rate_hz > static_cast<double>(limits::max_frames)) {
      info.warn("A stretch has an impossible time in the HARP header, and follows the one before it.");
    } else if (late_s > clock_step_s) {
      placement.add_break({stored_samples, stored_samples}, std::llround(late_s * header_rate_hz));
    }
    stored_samples += static_cast<std::int64_t>(little_endian(chunk, at + 12, 4)) / frame_bytes;
  }
  if (first) first->source = TimeSource::harp;
  info.offer_start(first);
}

bool is_triggered(std::string_view file_name, int channels, const FileInfo& info) {
  const auto is_so_named = [](std::string_view name) {
    const std::string_view stem = name.substr(0, name.rfind('.'));
    return stem.size() > 1 && (stem.back() == 'T' || stem.back() == 't') &&
           std::isdigit(static_cast<unsigned char>(stem[stem.size() - 2])) != 0;
  };
  const auto tells_of_trigger = [](const FileInfo::Tag& tag) {
    return tag.value.find("AudioMoth") != std::string::npos && tag.value.find("threshold was") != std::string::npos;
  };
  return channels == 1 && (is_so_named(file_name) || is_so_named(info.guano_field("Original Filename")) ||
                           std::ranges::any_of(info.tags, tells_of_trigger));
}

void place_triggered_stretches(const Recording& stored, FileInfo& info, const std::stop_token& stop) {
  constexpr std::int64_t step_samples = 1 << 17;
  std::vector<Range> markers;  // Each from its first stored sample, and as long as what it stands for.
  std::vector<float> samples;
  for (std::int64_t first = 0; first < stored.length(); first += step_samples) {
    throw_if_stopped(stop);
    const Range part = Range{first, first + step_samples + marker_samples}.within({0, stored.length()});
    samples.resize(part.size());
    stored.read(part, samples.data());
    add_markers(samples, first, step_samples, markers);
  }

  // Reading has found all damage too. Those gaps keep their length.
  std::vector<std::pair<Range, std::int64_t>> breaks;
  breaks.reserve(markers.size());
  for (const Range marker : markers)
    breaks.emplace_back(Range{marker.begin, marker.begin + marker_samples}, marker.size());
  const SharedGaps damage = stored.gaps();
  for (const Range gap : damage->all()) breaks.emplace_back(gap, gap.size());
  std::ranges::sort(breaks, {}, [](const auto& one) { return one.first.begin; });

  std::int64_t reached = 0;
  for (const auto& [skipped, gap_samples] : breaks) {
    if (skipped.begin < reached) continue;
    info.time_base.placement.add_break(skipped, gap_samples);
    reached = skipped.end;
  }
}

}  // namespace hopscope
