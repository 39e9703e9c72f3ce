#include "engine/timeline/summary.hpp"

#include <algorithm>

#include "engine/base/parallel.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/render/layers.hpp"
#include "engine/render/work_limit.hpp"
#include "engine/timeline/tile_maker.hpp"

namespace hopscope {
namespace {

/// Fewer than a timeline keeps open.
constexpr std::size_t most_batch_tiles = 40;

/// The columns of one rung of a tile that a part of a walk needs.
struct Needed {
  int rung = 0;
  Range columns;  ///< Of that rung.
  Range stored;   ///< Among all of the tile's. For rung 0 the edges may follow.

  Needed(const Tile& tile, const TilePlan& plan, Range part, double longest_samples) {
    const auto fits = [&](int one) {
      return static_cast<double>(std::min(plan.column_samples(one), tile.samples.size())) <= longest_samples;
    };
    while (rung < tile.top_rung() && fits(rung + 1)) ++rung;
    const Range own = part.within(tile.samples);
    const std::int64_t length = plan.column_samples(rung);
    columns = {(own.begin - tile.samples.begin) / length, ceil_div(own.end - tile.samples.begin, length)};
    stored = {tile.place_of(rung) + columns.begin, tile.place_of(rung) + columns.end};
    if (rung == 0 && tile.edges() > 0 && (columns.begin == 0 || columns.end == tile.columns))
      stored.end = tile.all_columns();
  }

  /// `data` holds the tile's columns from the stored one `first` on.
  void visit(const Tile& tile, const TilePlan& plan, const PackedColumns& data, std::int64_t first,
             const std::function<void(Range, const PackedColumn&)>& each) const {
    const auto offer = [&](Range samples, std::int64_t place) {
      if (const PackedColumn column = data[place - first]; column.frames > 0) each(samples, column);
    };
    const std::int64_t length = plan.column_samples(rung);
    const Range all = tile.samples;
    for (auto column = columns.begin; column < columns.end; ++column)
      offer(all.within({all.begin + column * length, all.begin + (column + 1) * length}),
            stored.begin + column - columns.begin);
    if (rung > 0) return;
    if (tile.head_key != 0 && columns.begin == 0) offer({all.begin, all.begin + 1}, tile.place_of(0) + tile.columns);
    if (tile.tail_key != 0 && columns.end == tile.columns) offer({all.end - 1, all.end}, tile.all_columns() - 1);
  }
};

}  // namespace

/// Goes down through the groups that one part of a walk touches, as far as it must.
class Summary::Walker {
 public:
  Walker(Summary& summary, const Walk& walk, std::size_t part, const std::stop_token& stop)
      : summary_(summary), walk_(walk), part_(part), wanted_(summary.plan_.tiles_in(walk.parts[part])), stop_(stop) {}

  void descend(std::size_t level, std::int64_t index) {
    const auto& tiles = summary_.plan_.tiles();
    const std::int64_t count = TileGroups::tiles_in_group(level);
    const Range own = Range{index * count, (index + 1) * count}.within({0, std::ssize(tiles)});
    if (own.within(wanted_).empty()) return;
    throw_if_stopped(stop_);

    const Range samples{tiles[own.begin].samples.begin, tiles[own.end - 1].samples.end};
    if (static_cast<double>(samples.size()) <= walk_.longest_samples && (level == 0 || !walk_.keeps_files_apart)) {
      if (const auto pooled = summary_.groups_.group(level, index)) {
        if ((*pooled)[0].frames > 0) walk_.visit(part_, samples, (*pooled)[0]);
        return;
      }
    }
    if (level == 0) return enter_tile(index);
    for (std::int64_t member = 0; member < Tile::fan_out; ++member) descend(level - 1, index * Tile::fan_out + member);
  }

  std::vector<std::size_t> missing;

 private:
  void enter_tile(std::size_t index) {
    const Tile& tile = summary_.plan_.tiles()[index];
    const Needed needed(tile, summary_.plan_, walk_.parts[part_], walk_.longest_samples);
    const auto data =
        summary_.known_[index] == Known::missing ? std::nullopt : summary_.store_.read(tile, needed.stored);
    summary_.known_[index] = data ? Known::present : Known::missing;
    if (!data) return missing.push_back(index);
    needed.visit(tile, summary_.plan_, *data, needed.stored.begin,
                 [&](Range samples, const PackedColumn& column) { walk_.visit(part_, samples, column); });
  }

  Summary& summary_;
  const Walk& walk_;
  std::size_t part_;
  Range wanted_;
  const std::stop_token& stop_;
};

Summary::Summary(std::shared_ptr<const Timeline> timeline, std::shared_ptr<CacheFolder> cache, Channel channel,
                 const Analysis& analysis)
    : timeline_(std::move(timeline)),
      signal_(Signal::of(timeline_, channel)),
      analysis_(analysis),
      plan_(*timeline_, analysis),
      store_(std::move(cache), analysis, signal_.channel),
      known_(plan_.tiles().size()),
      groups_(plan_, analysis_, store_, known_) {}

std::vector<std::size_t> Summary::walk(const Walk& walk, const std::stop_token& stop) {
  if (walk.parts.empty()) return {};
  groups_.read_sheets(plan_.tiles_in({walk.parts.front().begin, walk.parts.back().end}), stop);
  std::vector<std::vector<std::size_t>> of_parts(walk.parts.size());
  parallel_for(std::ssize(walk.parts), [&](std::int64_t part, int /*worker*/) {
    if (walk.parts[part].empty()) return;
    Walker walker(*this, walk, part, stop);
    walker.descend(groups_.top_level(), 0);
    of_parts[part] = std::move(walker.missing);
  });
  groups_.write_sheets(stop);

  std::vector<std::size_t> missing;
  for (const auto& own : of_parts) missing.insert(missing.end(), own.begin(), own.end());
  std::ranges::sort(missing);
  missing.erase(std::unique(missing.begin(), missing.end()), missing.end());
  return missing;
}

std::vector<std::size_t> Summary::unconfirmed(Range tiles) const {
  std::vector<std::size_t> found;
  for (auto index = tiles.begin; index < tiles.end; ++index) {
    if (known_[index] != Known::present) found.push_back(index);
  }
  return found;
}

std::vector<std::size_t> Summary::not_stored(std::span<const std::size_t> tiles, const std::stop_token& stop) {
  parallel_for(std::ssize(tiles), [&](std::int64_t index, int /*worker*/) {
    throw_if_stopped(stop);
    const Tile& tile = plan_.tiles()[tiles[index]];
    known_[tiles[index]] =
        store_.read(tile, {tile.all_columns() - 1, tile.all_columns()}) ? Known::present : Known::missing;
  });
  std::vector<std::size_t> missing;
  std::ranges::copy_if(tiles, std::back_inserter(missing),
                       [&](std::size_t tile) { return known_[tile] != Known::present; });
  return missing;
}

double Summary::estimate_ms(std::span<const std::size_t> tiles, const Backend& backend) const {
  double frames = 0;
  for (const std::size_t tile : tiles)
    frames += static_cast<double>(plan_.tiles()[tile].samples.size()) / static_cast<double>(analysis_.hop);
  ColumnJob job = frame_job(signal_, analysis_, analysis_.hop);
  job.grid.frames_per_column = plan_.column_samples(0) / analysis_.hop;
  return backend.estimate_column_ms(job) * frames / static_cast<double>(job.grid.frames_per_column);
}

double Summary::estimate_missing_ms(Range tiles, const Backend& backend, const std::stop_token& stop) {
  groups_.read_sheets(tiles, stop);
  return estimate_ms(not_stored(unconfirmed(tiles), stop), backend);
}

void Summary::visit_tile(const Tile& tile, const Walk& walk, const PackedColumns& all_columns) const {
  for (std::size_t part = 0; part < walk.parts.size(); ++part) {
    if (walk.parts[part].within(tile.samples).empty()) continue;
    Needed(tile, plan_, walk.parts[part], walk.longest_samples)
        .visit(tile, plan_, all_columns, 0,
               [&](Range samples, const PackedColumn& column) { walk.visit(part, samples, column); });
  }
}

std::size_t Summary::fill_batch(std::span<const std::size_t> tiles, Backend& backend, const Walk* walk,
                                const std::stop_token& stop) {
  std::vector<TileWork> work(tiles.size());
  std::vector<char> is_new(tiles.size());
  parallel_for(std::ssize(tiles), [&](std::int64_t index, int /*worker*/) {
    const Tile& tile = plan_.tiles()[tiles[index]];
    const bool needs_all = walk != nullptr || known_[tiles[index]] == Known::missing;
    work[index] = {.tile = &tile,
                   .made = store_.read(tile, {needs_all ? 0 : tile.all_columns() - 1, tile.all_columns()})};
    is_new[index] = work[index].made ? 0 : 1;
    if (!work[index].made) work[index].body = store_.read_body(tile);
  });
  const auto analysed = std::ranges::count_if(work, [](const TileWork& one) { return !one.made && !one.body; });
  make_tiles(work, plan_, signal_, analysis_, backend, stop);

  parallel_for(std::ssize(tiles), [&](std::int64_t index, int /*worker*/) {
    const Tile& tile = *work[index].tile;
    if (is_new[index] != 0) store_.write(tile, *work[index].made, plan_.can_last(tile));
    known_[tiles[index]] = Known::present;
  });
  for (const TileWork& one : work) {
    if (walk != nullptr) visit_tile(*one.tile, *walk, *one.made);
  }
  return analysed;
}

std::size_t Summary::fill(std::span<const std::size_t> tiles, Backend& backend, const Walk* walk,
                          const std::stop_token& stop, const Progress& progress) {
  if (!tiles.empty())
    check_scan(signal_, {plan_.tiles()[tiles.front()].samples.begin, plan_.tiles()[tiles.back()].samples.end},
               analysis_);
  const auto samples_of = [&](std::size_t tile) { return plan_.tiles()[tile].samples.size(); };
  double total_samples = 0;
  for (const std::size_t tile : tiles) total_samples += static_cast<double>(samples_of(tile));

  // Progress is told between batches, so they grow only while they are quick. On a slow disk they stay small.
  constexpr double quick_batch_ms = 250;
  const std::int64_t most_batch_samples = std::int64_t{1} << (backend.is_gpu() || available_threads() > 4 ? 27 : 26);
  std::int64_t batch_samples = most_batch_samples / 4;
  double done_samples = 0;
  std::size_t analysed = 0;
  while (!tiles.empty()) {
    throw_if_stopped(stop);
    std::size_t count = 0;
    std::int64_t samples = 0;
    while (count < std::min(tiles.size(), most_batch_tiles) && samples < batch_samples)
      samples += samples_of(tiles[count++]);
    const Stopwatch stopwatch;
    analysed += fill_batch(tiles.first(count), backend, walk, stop);
    if (stopwatch.elapsed_ms() < quick_batch_ms) batch_samples = most_batch_samples;
    tiles = tiles.subspan(count);
    progress.report((done_samples += static_cast<double>(samples)) / total_samples);
  }
  groups_.write_sheets(stop);
  return analysed;
}

}  // namespace hopscope
