#include "engine/summaries/summary.hpp"

#include <algorithm>

#include "engine/scan/work_limit.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// The columns of one tile that a part of a walk needs: those of the coarsest rung that is still fine enough for it.
class NeededColumns {
 public:
  NeededColumns(const Tile& tile, const TilePlan& plan, SampleRange part, double longest_samples)
      : tile_(tile), rung_(coarsest_rung(tile, plan, longest_samples)), column_samples_(plan.column_samples(rung_)) {
    const SampleRange wanted = part.within(tile.samples);
    columns_ = {(wanted.begin - tile.samples.begin) / column_samples_,
                ceil_div(wanted.end - tile.samples.begin, column_samples_)};
  }

  /// Where they lie among all the tile's stored columns. The edges come last, and so take those before them along.
  Range stored() const {
    const std::int64_t first = tile_.place_of(rung_);
    const bool reaches_an_end = columns_.begin == 0 || columns_.end == tile_.columns;
    const bool needs_edges = rung_ == 0 && tile_.edges() > 0 && reaches_an_end;
    return {first + columns_.begin, needs_edges ? tile_.all_columns() : first + columns_.end};
  }

  /// Passes on those that hold any frame. `data` has the tile's stored columns from number `first` on.
  void visit(const PackedColumns& data, std::int64_t first,
             const std::function<void(SampleRange, const PackedColumn&)>& each) const {
    const auto offer = [&](SampleRange samples, std::int64_t place) {
      if (const PackedColumn column = data[place - first]; column.frames > 0) each(samples, column);
    };
    const SampleRange all = tile_.samples;
    const std::int64_t rung_place = tile_.place_of(rung_);
    for (auto column = columns_.begin; column < columns_.end; ++column) {
      const std::int64_t start = all.begin + column * column_samples_;
      offer(all.within({start, start + column_samples_}), rung_place + column);
    }
    if (rung_ > 0) return;  // There the edges are part of the first and the last column.
    if (tile_.head_key != 0 && columns_.begin == 0) offer({all.begin, all.begin + 1}, rung_place + tile_.columns);
    if (tile_.tail_key != 0 && columns_.end == tile_.columns) offer({all.end - 1, all.end}, tile_.all_columns() - 1);
  }

 private:
  static int coarsest_rung(const Tile& tile, const TilePlan& plan, double longest_samples) {
    const auto is_fine_enough = [&](int rung) {
      return static_cast<double>(std::min(plan.column_samples(rung), tile.samples.size())) <= longest_samples;
    };
    int rung = 0;
    while (rung < tile.top_rung() && is_fine_enough(rung + 1)) ++rung;
    return rung;
  }

  const Tile& tile_;
  int rung_;
  std::int64_t column_samples_;
  ColumnRange columns_;  ///< Of that rung.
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

    const SampleRange samples{tiles[own.begin].samples.begin, tiles[own.end - 1].samples.end};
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
    const NeededColumns needed(tile, summary_.plan_, walk_.parts[part_], walk_.longest_samples);
    const auto data =
        summary_.known_[index] == Known::missing ? std::nullopt : summary_.store_.read(tile, needed.stored());
    summary_.known_[index] = data ? Known::present : Known::missing;
    if (!data) return missing.push_back(index);
    needed.visit(*data, needed.stored().begin,
                 [&](SampleRange samples, const PackedColumn& column) { walk_.visit(part_, samples, column); });
  }

  Summary& summary_;
  const Walk& walk_;
  std::size_t part_;
  Range wanted_;
  const std::stop_token& stop_;
};

Summary::Summary(std::shared_ptr<const Timeline> timeline, std::shared_ptr<CacheFolder> cache, Channel channel,
                 const Analysis& analysis, Summed summed)
    : timeline_(std::move(timeline)),
      signal_(Signal::of(timeline_, channel)),
      plan_(*timeline_, analysis, summed),
      store_(std::move(cache), plan_, signal_),
      known_(plan_.tiles().size()),
      groups_(plan_, store_, known_) {}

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
  std::int64_t samples = 0;
  for (const std::size_t tile : tiles) samples += plan_.tiles()[tile].samples.size();
  ColumnJob job = frame_job(signal_, analysis(), analysis().hop);
  job.grid.frames_per_column = plan_.column_samples(0) / analysis().hop;
  const double columns = static_cast<double>(samples) / static_cast<double>(plan_.column_samples(0));
  return backend.estimate_column_ms(job) * columns + (backend.is_gpu() ? 0 : flac_decoding_ms(*timeline_, samples));
}

double Summary::estimate_missing_ms(Range tiles, const Backend& backend, const std::stop_token& stop) {
  groups_.read_sheets(tiles, stop);
  return estimate_ms(not_stored(unconfirmed(tiles), stop), backend);
}

void Summary::visit_tile(const Tile& tile, const Walk& walk, const PackedColumns& all_columns) const {
  for (std::size_t part = 0; part < walk.parts.size(); ++part) {
    if (walk.parts[part].within(tile.samples).empty()) continue;
    NeededColumns(tile, plan_, walk.parts[part], walk.longest_samples)
        .visit(all_columns, 0,
               [&](SampleRange samples, const PackedColumn& column) { walk.visit(part, samples, column); });
  }
}

}  // namespace hopscope
