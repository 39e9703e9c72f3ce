#pragma once

#include "engine/scan/frame_reader.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

/// One file's summary, or a part of a long file's. Its columns form a ladder: those of rung 0 pool frames, and those of
/// each higher rung up to eight of the rung below, until one is left.
///
/// Rung 0 has only the frames that lie wholly inside the file, so it depends on nothing else. The frames that reach
/// over the file's start, or over the timeline's end, make a column each of their own: the edges. Indices have none.
struct Tile {
  static constexpr std::int64_t fan_out = 8;

  std::size_t segment = 0;
  SampleRange samples;       ///< On the timeline.
  std::int64_t columns = 0;  ///< Of rung 0.
  std::uint64_t key = 0;
  // What each edge depends on; 0 where it has none.
  std::uint64_t head_key = 0;
  std::uint64_t tail_key = 0;

  int top_rung() const;
  std::int64_t columns_of(int rung) const;
  /// Where a rung starts among all the columns, which are stored from the top down and end with the edges.
  std::int64_t place_of(int rung) const;
  std::int64_t edges() const { return (head_key != 0 ? 1 : 0) + (tail_key != 0 ? 1 : 0); }
  std::int64_t all_columns() const { return place_of(0) + columns + edges(); }
};

/// What a summary's columns hold: each bin's power, or an IndexColumn.
enum class Summed { power, indices };

/// How a timeline is cut into tiles for one analysis, and which frames each column pools.
class TilePlan {
 public:
  TilePlan(const Timeline& timeline, const Analysis& analysis, Summed summed);

  const Analysis& analysis() const { return analysis_; }
  Summed summed() const { return summed_; }

  /// Long enough for the whole ladder to take under 2 % of the 16-bit samples.
  static std::int64_t column_samples_for(const Analysis& analysis, const FrequencyAxis& axis);
  /// In each column.
  int values() const;

  const std::vector<Tile>& tiles() const { return tiles_; }
  /// Those that hold any of these samples.
  Range tiles_in(SampleRange samples) const;
  /// The length of a whole column of that rung.
  std::int64_t column_samples(int rung) const;

  /// False where a file that it depends on could not be read, since that may be back next time.
  bool can_last(const Tile& tile) const;

  std::vector<FrameRun> column_runs(const Tile& tile, std::int64_t column, const Gaps& gaps) const;
  std::vector<FrameRun> head_runs(const Tile& tile, const Gaps& gaps) const;
  std::vector<FrameRun> tail_runs(const Tile& tile, const Gaps& gaps) const;

 private:
  FrameGrid frames_of(const Tile& tile) const;
  std::vector<FrameRun> unbroken(const FrameGrid& grid, FrameRange frames, const Gaps& gaps) const;

  const Timeline& timeline_;
  Analysis analysis_;
  Summed summed_;
  std::int64_t column_samples_;
  std::vector<Tile> tiles_;
};

}  // namespace hopscope
