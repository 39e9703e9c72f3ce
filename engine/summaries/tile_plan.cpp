#include "engine/summaries/tile_plan.hpp"

#include <algorithm>
#include <bit>

#include "engine/base/hash.hpp"
#include "engine/scan/stretches.hpp"
#include "engine/summaries/index_columns.hpp"

namespace hopscope {
namespace {

/// What a stop or a kill can lose, unless columns are so long that a few are more.
constexpr std::int64_t usual_tile_samples = 1 << 26;
constexpr std::uint64_t at_timeline_end = 1;

std::uint64_t mixed(std::uint64_t key, std::int64_t number) { return stable_hash(to_little_endian(number, 8), key); }

/// Changes with any of the samples that it adds to the timeline.
std::uint64_t key_of(const Timeline::Segment& segment) {
  const std::uint64_t of_file = mixed(segment.file.key, static_cast<std::int64_t>(segment.file.content_key));
  return mixed(mixed(of_file, segment.samples.size()), std::bit_cast<std::int32_t>(segment.gain));
}

}  // namespace

int Tile::top_rung() const {
  int rung = 1;
  while (columns_of(rung) > 1) ++rung;
  return rung;
}

std::int64_t Tile::columns_of(int rung) const { return rung == 0 ? columns : ceil_div(columns_of(rung - 1), fan_out); }

std::int64_t Tile::place_of(int rung) const {
  std::int64_t place = 0;
  for (int above = top_rung(); above > rung; --above) place += columns_of(above);
  return place;
}

std::int64_t TilePlan::column_samples_for(const Analysis& analysis, const FrequencyAxis& axis) {
  constexpr std::int64_t samples_per_bin = 80;
  const std::int64_t hop = analysis.nominal_hop();
  return ceil_div(samples_per_bin * (analysis.bins(axis) + 4), hop) * hop;
}

TilePlan::TilePlan(const Timeline& timeline, const Analysis& analysis, Summed summed)
    : timeline_(timeline),
      analysis_(analysis),
      summed_(summed),
      column_samples_(summed == Summed::indices ? IndexColumn::samples
                                                : column_samples_for(analysis, timeline.frequencies())) {
  const bool has_edges = summed == Summed::power;
  const std::int64_t tile_samples =
      column_samples_ * std::clamp<std::int64_t>(usual_tile_samples / column_samples_, Tile::fan_out, 4096);
  const auto& segments = timeline.segments();
  const SharedGaps gaps = timeline.gaps();
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const Range own = segments[index].samples;
    const std::size_t first_tile = tiles_.size();
    for (auto at = own.begin; at < own.end; at += tile_samples) {
      const SampleRange samples = own.within({at, at + tile_samples});
      if (gaps->covers(samples)) continue;
      tiles_.push_back({.segment = index,
                        .samples = samples,
                        .columns = ceil_div(samples.size(), column_samples_),
                        .key = mixed(key_of(segments[index]), at - own.begin)});
    }
    if (!has_edges || tiles_.size() == first_tile || tiles_[first_tile].samples.begin != own.begin) continue;

    if (index == 0) {
      tiles_[first_tile].head_key = at_timeline_end;
    } else if (gaps->within({own.begin - 1, own.begin + 1}).empty()) {
      tiles_[first_tile].head_key = key_of(segments[index - 1]);
    }
  }
  if (has_edges && !tiles_.empty() && tiles_.back().samples.end == timeline.length())
    tiles_.back().tail_key = at_timeline_end;
}

int TilePlan::values() const {
  return summed_ == Summed::indices ? IndexColumn::values : analysis_.bins(timeline_.frequencies());
}

Range TilePlan::tiles_in(SampleRange samples) const {
  const auto index_after = [&](auto is_before) {
    return std::ranges::partition_point(tiles_, is_before) - tiles_.begin();
  };
  return {index_after([&](const Tile& tile) { return tile.samples.end <= samples.begin; }),
          index_after([&](const Tile& tile) { return tile.samples.begin < samples.end; })};
}

std::int64_t TilePlan::column_samples(int rung) const {
  return rung == 0 ? column_samples_ : Tile::fan_out * column_samples(rung - 1);
}

bool TilePlan::can_last(const Tile& tile) const {
  const auto is_lost = [this](std::size_t segment) { return !timeline_.later_problem(segment).empty(); };
  return !is_lost(tile.segment) && (tile.segment == 0 || tile.head_key == 0 || !is_lost(tile.segment - 1));
}

/// The file's own centred frames, where they lie on the timeline.
FrameGrid TilePlan::frames_of(const Tile& tile) const {
  const Range own = timeline_.segments()[tile.segment].samples;
  FrameGrid grid = FrameGrid::of(own.size(), analysis_.size, analysis_.nominal_hop(), true);
  grid.first_sample += own.begin;
  return grid;
}

std::vector<FrameRun> TilePlan::column_runs(const Tile& tile, std::int64_t column, const Gaps& gaps) const {
  if (summed_ == Summed::indices) {
    const std::int64_t start = tile.samples.begin + column * column_samples_;
    return index_runs_in(tile.samples.within({start, start + column_samples_}), gaps);
  }
  const Range own = timeline_.segments()[tile.segment].samples;
  const FrameGrid grid = frames_of(tile);
  const std::int64_t first = (tile.samples.begin - own.begin + column * column_samples_) / grid.hop;
  const FrameRange frames{first, first + column_samples_ / grid.hop};

  std::vector<FrameRun> runs;
  for (const SampleRange stretch : gaps.stretches(grid.samples(frames).within(own), timeline_.length())) {
    // A file that is shorter than a window, between others that it joins, has only edges.
    const Range inside = stretch.within(own);
    if (inside.size() < grid.size + grid.hop && inside != stretch && whole_frames(grid, inside).empty()) continue;
    const Range run = frames_in_stretch(grid, inside).within(frames);
    if (!run.empty()) runs.push_back({grid.start(run.begin), run.size()});
  }
  return runs;
}

std::vector<FrameRun> TilePlan::unbroken(const FrameGrid& grid, FrameRange frames, const Gaps& gaps) const {
  std::vector<FrameRun> runs;
  for (auto frame = frames.begin; frame < frames.end; ++frame) {
    if (!gaps.within(grid.samples({frame, frame + 1})).empty()) continue;
    if (runs.empty() || runs.back().first_sample + runs.back().frames * grid.hop != grid.start(frame))
      runs.push_back({grid.start(frame), 0});
    ++runs.back().frames;
  }
  return runs;
}

std::vector<FrameRun> TilePlan::head_runs(const Tile& tile, const Gaps& gaps) const {
  const FrameGrid grid = frames_of(tile);
  const std::int64_t border = tile.samples.begin;
  const Range over_border = whole_frames(grid, {border - grid.size + 1, border + grid.size - 1});
  return unbroken(grid, tile.head_key == at_timeline_end ? over_border.within({0, grid.count}) : over_border, gaps);
}

std::vector<FrameRun> TilePlan::tail_runs(const Tile& tile, const Gaps& gaps) const {
  const FrameGrid grid = frames_of(tile);
  const Range inside = whole_frames(grid, timeline_.segments()[tile.segment].samples);
  return unbroken(grid, {std::max(inside.begin, inside.end), grid.count}, gaps);
}

}  // namespace hopscope
