#pragma once

#include <deque>
#include <unordered_map>

#include "engine/summaries/packed_columns.hpp"
#include "engine/summaries/tile_plan.hpp"

namespace hopscope {

/// The tiles of one analysis and channel: in the cache, or in memory where that cannot be written. Any thread may call.
class TileStore {
 public:
  TileStore(std::shared_ptr<CacheFolder> cache, const TilePlan& plan, const Signal& signal);

  /// These of a tile's columns. Nothing where it is missing or damaged, or its edges are out of date.
  std::optional<PackedColumns> read(const Tile& tile, ColumnRange columns) const;
  /// Its rung 0, whatever its edges are.
  std::optional<PackedColumns> read_body(const Tile& tile) const;
  /// `lasting` is false for what should not outlive this run.
  void write(const Tile& tile, const PackedColumns& columns, bool lasting);
  /// False where it cannot go there. Then it is not kept at all.
  bool write_to_cache(const Tile& tile, const PackedColumns& columns);

 private:
  /// What a tile's file starts with.
  struct Header {
    std::uint64_t key = 0;
    std::uint64_t head_key = 0;
    std::uint64_t tail_key = 0;
    bool operator==(const Header&) const = default;
  };
  struct Held {
    Header header;
    PackedColumns columns;
  };

  std::string name_of(const Tile& tile) const;
  Header header_of(const Tile& tile) const { return {tile.key ^ key_, tile.head_key, tile.tail_key}; }
  std::optional<PackedColumns> read(const Tile& tile, ColumnRange columns, bool needs_edges) const;

  std::shared_ptr<CacheFolder> cache_;
  int values_;
  std::uint64_t key_;
  mutable std::mutex mutex_;  ///< Guards the three below.
  std::unordered_map<std::uint64_t, std::shared_ptr<const Held>> held_;
  std::deque<std::uint64_t> held_order_;
  std::size_t held_bytes_ = 0;
};

}  // namespace hopscope
