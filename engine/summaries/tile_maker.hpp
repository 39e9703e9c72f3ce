#pragma once

#include "engine/summaries/packed_columns.hpp"
#include "engine/summaries/tile_plan.hpp"

namespace hopscope {

/// A tile that is to be made.
struct TileWork {
  const Tile* tile = nullptr;
  std::optional<PackedColumns> body;  ///< Rung 0, where only the edges are out of date.
  std::optional<PackedColumns> made;  ///< All its columns.
  bool was_stored = false;
  bool is_stored = false;  ///< By now.
};

/// Tiles of one summary.
struct TileJob {
  const TilePlan* plan = nullptr;
  std::vector<TileWork> work;
};

/// Makes those that are not made yet, all in one go on the back end. The jobs share one read. Throws Cancelled.
void make_tiles(std::span<TileJob> jobs, const Signal& signal, const FrameReader& reader);

}  // namespace hopscope
