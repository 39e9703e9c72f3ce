#include "engine/levels/level_spread.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "engine/dsp/levels.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

constexpr int steps_per_db = 10;
constexpr int steps = 300 * steps_per_db;  ///< From the floor up. As many levels take as much memory.

/// One frame's levels in neighbouring bands.
using Strip = std::array<float, 16>;

void put_in_order(Strip& lower, Strip& upper) {
  const Strip first = lower;
  const Strip second = upper;
  for (std::size_t band = 0; band < first.size(); ++band) lower[band] = std::min(first[band], second[band]);
  for (std::size_t band = 0; band < first.size(); ++band) upper[band] = std::max(first[band], second[band]);
}

/// Batcher's merge exchange. Its comparisons do not depend on the levels, so SIMD sorts all the bands at once.
void sort_each_band(std::vector<Strip>& frames) {
  const std::size_t half = std::bit_ceil(frames.size()) / 2;
  for (std::size_t bit = half; bit > 0; bit /= 2) {
    const auto exchange_pairs = [&](std::size_t distance, std::size_t wanted_bit) {
      for (std::size_t frame = 0; frame + distance < frames.size(); ++frame) {
        if ((frame & bit) == wanted_bit) put_in_order(frames[frame], frames[frame + distance]);
      }
    };
    exchange_pairs(bit, 0);
    for (std::size_t reach = half; reach > bit; reach /= 2) exchange_pairs(reach - bit, bit);
  }
}

}  // namespace

void LevelSpread::count(std::span<const float> levels_db) {
  for (std::size_t band = 0; band < bands_; ++band) {
    const auto step = std::clamp<std::int64_t>(std::lrint((levels_db[band] - floor_db) * steps_per_db), 0, steps - 1);
    ++histograms_[band * steps + step];
  }
}

void LevelSpread::add(std::span<const float> levels_db) {
  if (++frames_ <= steps) {
    levels_db_.insert(levels_db_.end(), levels_db.begin(), levels_db.end());
    return;
  }
  if (histograms_.empty()) {
    histograms_.resize(bands_ * steps);
    const std::vector<float> earlier_db = std::exchange(levels_db_, {});
    for (std::size_t first = 0; first < earlier_db.size(); first += bands_) count({&earlier_db[first], bands_});
  }
  count(levels_db);
}

std::vector<std::vector<float>> LevelSpread::take_percentiles(std::span<const double> percents) {
  std::vector out(percents.size(), std::vector<float>(bands_));
  if (histograms_.empty()) {
    read_sorted(percents, out);
  } else {
    read_histograms(percents, out);
  }
  levels_db_.clear();
  histograms_.clear();
  frames_ = 0;
  return out;
}

void LevelSpread::read_sorted(std::span<const double> percents, std::vector<std::vector<float>>& out) const {
  constexpr std::size_t strip_bands = Strip().size();
  const auto read_strip = [&](std::int64_t strip, int /*worker*/) {
    const std::size_t first = strip * strip_bands;
    const std::size_t bands = std::min(strip_bands, bands_ - first);
    std::vector<Strip> frames(frames_);
    for (std::size_t frame = 0; frame < frames.size(); ++frame)
      std::copy_n(&levels_db_[frame * bands_ + first], bands, frames[frame].begin());
    sort_each_band(frames);

    for (std::size_t index = 0; index < percents.size(); ++index) {
      const double rank = rank_of(percents[index]);
      const Strip& below = frames[static_cast<std::size_t>(std::floor(rank))];
      const Strip& above = frames[static_cast<std::size_t>(std::ceil(rank))];
      for (std::size_t band = 0; band < bands; ++band)
        out[index][first + band] = std::lerp(below[band], above[band], static_cast<float>(rank - std::floor(rank)));
    }
  };
  constexpr std::size_t levels_worth_threads = 50'000;
  parallel_for(static_cast<std::int64_t>((bands_ + strip_bands - 1) / strip_bands), read_strip,
               levels_db_.size() > levels_worth_threads ? core_count() : 1);
}

void LevelSpread::read_histograms(std::span<const double> percents, std::vector<std::vector<float>>& out) const {
  for (std::size_t band = 0; band < bands_; ++band) {
    const std::uint32_t* const histogram = &histograms_[band * steps];
    for (std::size_t index = 0; index < percents.size(); ++index) {
      int step = 0;
      for (double reached = histogram[0]; reached <= rank_of(percents[index]);) reached += histogram[++step];
      out[index][band] = floor_db + static_cast<float>(step) / steps_per_db;
    }
  }
}

}  // namespace hopscope
