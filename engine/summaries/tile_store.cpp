#include "engine/summaries/tile_store.hpp"

#include <fmt/core.h>

#include "engine/base/hash.hpp"

namespace hopscope {
namespace {

constexpr std::size_t most_held_bytes = std::size_t{192} << 20;

std::uint64_t key_of(const TilePlan& plan, const Signal& signal) {
  if (plan.summed() == Summed::indices) return stable_hash("indices 1 " + to_string(signal.channel));
  const Analysis& analysis = plan.analysis();
  return stable_hash(fmt::format("{} {} {} {} {} {} {} {} {}", to_string(analysis.window), analysis.window.symmetric,
                                 analysis.size, analysis.nominal_hop(), analysis.fft_size(), method_text(analysis),
                                 name_of(analysis.unit), name_of(analysis.pool),
                                 to_string(signal.channel) + (signal.is_complex() ? " IQ" : "")));
}

}  // namespace

TileStore::TileStore(std::shared_ptr<CacheFolder> cache, const TilePlan& plan, const Signal& signal)
    : cache_(std::move(cache)), values_(plan.values()), key_(key_of(plan, signal)) {}

std::string TileStore::name_of(const Tile& tile) const {
  constexpr int folders = 64;
  return fmt::format("{:016x}/{:02}/{:016x}", key_, tile.key % folders, tile.key);
}

std::optional<PackedColumns> TileStore::read(const Tile& tile, ColumnRange columns) const {
  return read(tile, columns, true);
}

std::optional<PackedColumns> TileStore::read_body(const Tile& tile) const {
  return read(tile, {tile.place_of(0), tile.place_of(0) + tile.columns}, false);
}

std::optional<PackedColumns> TileStore::read(const Tile& tile, ColumnRange columns, bool needs_edges) const {
  const auto suits = [&](const Header& header) {
    return needs_edges ? header == header_of(tile) : header.key == header_of(tile).key;
  };
  std::unique_lock lock(mutex_);
  const auto found = held_.find(tile.key);
  const auto held = found == held_.end() ? nullptr : found->second;
  lock.unlock();
  if (held && suits(held->header)) {
    PackedColumns part(values_);
    part.append(held->columns, columns.begin, columns.size());
    return part;
  }

  const auto file = cache_->open(name_of(tile));
  if (!file) return std::nullopt;
  try {
    Header header;
    file->read_exactly(0, &header, sizeof header);
    if (!suits(header)) return std::nullopt;
    PackedColumns part(values_, columns.size());
    const auto column_bytes = static_cast<std::int64_t>(part.column_bytes());
    file->read_exactly(std::int64_t{sizeof header} + columns.begin * column_bytes, part.data(),
                       columns.size() * column_bytes);
    return part.is_intact() ? std::optional(std::move(part)) : std::nullopt;
  } catch (const FileError&) {
    return std::nullopt;
  }
}

bool TileStore::write_to_cache(const Tile& tile, const PackedColumns& columns) {
  const Header header = header_of(tile);
  return cache_->write(name_of(tile), {{reinterpret_cast<const char*>(&header), sizeof header}, columns.bytes()});
}

void TileStore::write(const Tile& tile, const PackedColumns& columns, bool lasting) {
  if (lasting && write_to_cache(tile, columns)) return;

  const std::scoped_lock lock(mutex_);
  if (!held_.try_emplace(tile.key, std::make_shared<const Held>(Held{header_of(tile), columns})).second) return;
  held_order_.push_back(tile.key);
  for (held_bytes_ += columns.bytes().size(); held_bytes_ > most_held_bytes; held_order_.pop_front())
    held_bytes_ -= held_.extract(held_order_.front()).mapped()->columns.bytes().size();
}

}  // namespace hopscope
