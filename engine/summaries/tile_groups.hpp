#pragma once

#include "engine/summaries/tile_store.hpp"

namespace hopscope {

/// What is known of a tile's file without looking.
enum class Known : char { nothing, missing, present };

/// The zooms above the tiles. Level 0 is the tiles' tops, and each further level pools eight of the one below.
///
/// Levels stay in memory, from the lowest that fits. That one is also stored in sheets of 64 groups, so that opening a
/// year reads hundreds of files and not one for each recording. Any thread may call.
class TileGroups {
 public:
  using SharedColumn = std::shared_ptr<const PackedColumns>;

  /// All of these must outlive it. `known` has an entry for each tile, and learns what is found here.
  TileGroups(const TilePlan& plan, TileStore& store, std::span<std::atomic<Known>> known);

  static std::int64_t tiles_in_group(std::size_t level);
  /// It has one group.
  std::size_t top_level() const { return groups_.size() - 1; }
  /// Null where one of its tiles is missing.
  SharedColumn group(std::size_t level, std::int64_t index);

  /// Takes in the sheets over these tiles that have not been looked for. Their tiles then count as present.
  void read_sheets(Range tiles, const std::stop_token& stop);
  /// Stores the sheets that the cache lacks, where all their tiles are present and may outlive this run.
  void write_sheets(const std::stop_token& stop);

 private:
  Range tiles_of_sheet(std::int64_t sheet) const;
  /// The store files a sheet like a tile, under a key that changes with any of its tiles.
  Tile sheet_as_tile(std::int64_t sheet) const;
  void read_sheet(std::int64_t sheet);
  void write_sheet(std::int64_t sheet);

  const TilePlan& plan_;

  TileStore& store_;
  std::span<std::atomic<Known>> known_;
  std::size_t lowest_kept_level_ = 0;
  std::vector<std::atomic<Known>> sheets_;         ///< Only whole ones exist.
  std::mutex mutex_;                               ///< Guards the groups.
  std::vector<std::vector<SharedColumn>> groups_;  ///< [level][index]
};

}  // namespace hopscope
