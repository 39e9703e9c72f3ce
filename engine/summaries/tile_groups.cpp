#include "engine/summaries/tile_groups.hpp"

#include <algorithm>

#include "engine/audio/bytes.hpp"
#include "engine/base/hash.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t most_group_bytes = std::int64_t{128} << 20;
constexpr std::int64_t groups_in_sheet = 64;

void for_each_sheet(const std::vector<std::int64_t>& sheets, const std::stop_token& stop,
                    const std::function<void(std::int64_t)>& work) {
  parallel_for(std::ssize(sheets), [&](std::int64_t index, int /*worker*/) {
    throw_if_stopped(stop);
    work(sheets[index]);
  });
}

}  // namespace

TileGroups::TileGroups(const TilePlan& plan, TileStore& store, std::span<std::atomic<Known>> known)
    : plan_(plan), store_(store), known_(known) {
  for (auto count = std::ssize(plan.tiles()); groups_.empty() || groups_.back().size() > 1;
       count = ceil_div(count, Tile::fan_out)) {
    groups_.emplace_back(count);
    if (2 * count * plan_.values() > most_group_bytes) lowest_kept_level_ = groups_.size();
  }
  sheets_ = std::vector<std::atomic<Known>>(std::ssize(plan.tiles()) / tiles_of_sheet(0).size());
}

std::int64_t TileGroups::tiles_in_group(std::size_t level) {
  return level == 0 ? 1 : Tile::fan_out * tiles_in_group(level - 1);
}

TileGroups::SharedColumn TileGroups::group(std::size_t level, std::int64_t index) {
  {
    const std::scoped_lock lock(mutex_);
    if (groups_[level][index]) return groups_[level][index];
  }

  std::optional<PackedColumns> pooled;
  if (level == 0) {
    if (known_[index] != Known::missing) pooled = store_.read(plan_.tiles()[index], {0, 1});
    known_[index] = pooled ? Known::present : Known::missing;
    if (!pooled) return nullptr;
  } else {
    std::vector<float> powers(plan_.values());
    ColumnSum sum(powers, plan_.analysis().pool);
    const Range members =
        Range{index * Tile::fan_out, (index + 1) * Tile::fan_out}.within({0, std::ssize(groups_[level - 1])});
    for (auto member = members.begin; member < members.end; ++member) {
      const SharedColumn below = group(level - 1, member);
      if (!below) return nullptr;
      sum.add((*below)[0]);
    }
    pooled.emplace(plan_.values()).append(sum);
  }

  auto shared = std::make_shared<const PackedColumns>(std::move(*pooled));
  const std::scoped_lock lock(mutex_);
  if (level >= lowest_kept_level_) groups_[level][index] = shared;
  return shared;
}

Range TileGroups::tiles_of_sheet(std::int64_t sheet) const {
  const std::int64_t count = groups_in_sheet * tiles_in_group(lowest_kept_level_);
  return {sheet * count, (sheet + 1) * count};
}

Tile TileGroups::sheet_as_tile(std::int64_t sheet) const {
  const Range own = tiles_of_sheet(sheet);
  std::uint64_t key = stable_hash("sheet");
  for (const Tile& tile : std::span(plan_.tiles()).subspan(own.begin, own.size())) {
    for (const std::uint64_t part : {tile.key, tile.head_key, tile.tail_key})
      key = stable_hash(to_little_endian(part, 8), key);
  }
  return {.key = key};
}

void TileGroups::read_sheets(Range tiles, const std::stop_token& stop) {
  std::vector<std::int64_t> wanted;
  for (std::int64_t sheet = 0; sheet < std::ssize(sheets_); ++sheet) {
    if (sheets_[sheet] == Known::nothing && !tiles_of_sheet(sheet).within(tiles).empty()) wanted.push_back(sheet);
  }
  for_each_sheet(wanted, stop, [this](std::int64_t sheet) { read_sheet(sheet); });
}

void TileGroups::read_sheet(std::int64_t sheet) {
  const auto columns = store_.read(sheet_as_tile(sheet), {0, groups_in_sheet});
  for (std::int64_t member = 0; columns && member < groups_in_sheet; ++member) {
    auto column = std::make_shared<PackedColumns>(plan_.values());
    column->append(*columns, member, 1);
    const std::scoped_lock lock(mutex_);
    groups_[lowest_kept_level_][sheet * groups_in_sheet + member] = std::move(column);
  }
  // One that has been removed meanwhile is noticed when a closer view needs it.
  const Range own = tiles_of_sheet(sheet);
  for (auto tile = own.begin; columns && tile < own.end; ++tile) known_[tile] = Known::present;
  sheets_[sheet] = columns ? Known::present : Known::missing;
}

void TileGroups::write_sheets(const std::stop_token& stop) {
  const auto is_present = [](const std::atomic<Known>& tile) { return tile == Known::present; };
  std::vector<std::int64_t> wanted;
  for (std::int64_t sheet = 0; sheet < std::ssize(sheets_); ++sheet) {
    const Range own = tiles_of_sheet(sheet);
    if (sheets_[sheet] != Known::present && std::ranges::all_of(known_.subspan(own.begin, own.size()), is_present))
      wanted.push_back(sheet);
  }
  for_each_sheet(wanted, stop, [this](std::int64_t sheet) { write_sheet(sheet); });
}

void TileGroups::write_sheet(std::int64_t sheet) {
  if (sheets_[sheet] == Known::nothing) read_sheet(sheet);
  if (sheets_[sheet] == Known::present) return;

  PackedColumns columns(plan_.values());
  for (std::int64_t member = 0; member < groups_in_sheet; ++member) {
    const SharedColumn column = group(lowest_kept_level_, sheet * groups_in_sheet + member);
    if (!column) return;
    columns.append(*column, 0, 1);
  }
  const Range own = tiles_of_sheet(sheet);
  const auto lasts = [this](const Tile& tile) { return plan_.can_last(tile); };
  if (std::ranges::all_of(std::span(plan_.tiles()).subspan(own.begin, own.size()), lasts))
    store_.write_to_cache(sheet_as_tile(sheet), columns);
  sheets_[sheet] = Known::present;  // Its groups are in memory, so there is nothing to read or to try again.
}

}  // namespace hopscope
