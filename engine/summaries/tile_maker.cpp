#include "engine/summaries/tile_maker.hpp"

#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// The runs of all tiles, and for each tile which of them each new column pools.
struct Batch {
  std::vector<FrameRun> runs;
  std::vector<std::vector<Range>> runs_of_columns;

  Batch(const std::vector<TileWork>& work, const TilePlan& plan, const Gaps& gaps) : runs_of_columns(work.size()) {
    for (std::size_t index = 0; index < work.size(); ++index) {
      if (work[index].made) continue;
      const Tile& tile = *work[index].tile;
      const auto add_column = [&](const std::vector<FrameRun>& own) {
        runs_of_columns[index].push_back({std::ssize(runs), std::ssize(runs) + std::ssize(own)});
        runs.insert(runs.end(), own.begin(), own.end());
      };
      for (std::int64_t column = 0; column < tile.columns && !work[index].body; ++column)
        add_column(plan.column_runs(tile, column, gaps));
      if (tile.head_key != 0) add_column(plan.head_runs(tile, gaps));
      if (tile.tail_key != 0) add_column(plan.tail_runs(tile, gaps));
    }
  }
};

/// `base` is rung 0 and the edges, which join the first and the last column above them.
PackedColumns with_ladder(const Tile& tile, const PackedColumns& base, int bins, Pool pool) {
  std::vector<float> powers(bins);
  std::vector<PackedColumns> rungs;
  rungs.reserve(tile.top_rung());
  for (int rung = 1; rung <= tile.top_rung(); ++rung) {
    const PackedColumns& below = rung == 1 ? base : rungs.back();
    PackedColumns own(bins);
    for (std::int64_t column = 0; column < tile.columns_of(rung); ++column) {
      ColumnSum sum(powers, pool);
      const Range members =
          Range{column * Tile::fan_out, (column + 1) * Tile::fan_out}.within({0, tile.columns_of(rung - 1)});
      for (auto member = members.begin; member < members.end; ++member) sum.add(below[member]);
      if (rung == 1 && column == 0 && tile.head_key != 0) sum.add(base[tile.columns]);
      if (rung == 1 && members.end == tile.columns && tile.tail_key != 0) sum.add(base[base.size() - 1]);
      own.append(sum);
    }
    rungs.push_back(std::move(own));
  }

  PackedColumns all(bins);
  for (auto rung = rungs.rbegin(); rung != rungs.rend(); ++rung) all.append(*rung, 0, rung->size());
  all.append(base, 0, base.size());
  return all;
}

}  // namespace

void make_tiles(std::vector<TileWork>& work, const TilePlan& plan, const Signal& signal, const Analysis& analysis,
                const FrameReader& reader) {
  const Batch batch(work, plan, *signal.recording->gaps());
  const std::vector<float> pooled = reader.pool_runs(signal, analysis, batch.runs);

  const std::size_t bins = plan.bins();
  parallel_for(std::ssize(work), [&](std::int64_t index, int /*worker*/) {
    TileWork& own = work[index];
    if (own.made) return;
    PackedColumns base = own.body.value_or(PackedColumns(plan.bins()));
    std::vector<float> powers(bins);
    for (const Range runs : batch.runs_of_columns[index]) {
      ColumnSum sum(powers, analysis.pool);
      for (auto run = runs.begin; run < runs.end; ++run)
        sum.add(std::span(pooled).subspan(run * bins, bins), static_cast<float>(batch.runs[run].frames));
      base.append(sum);
    }
    own.made = with_ladder(*own.tile, base, plan.bins(), analysis.pool);
  });
}

}  // namespace hopscope
