#include "engine/levels/level_spread.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

constexpr int most_kept_frames = 3000;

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

void LevelSpread::add(std::span<const float> levels_db) {
  if (++frames_ <= most_kept_frames) {
    levels_db_.insert(levels_db_.end(), levels_db.begin(), levels_db.end());
    return;
  }
  if (!histograms_) {
    histograms_.emplace(bands_);
    const std::vector<float> earlier_db = std::exchange(levels_db_, {});
    for (std::size_t first = 0; first < earlier_db.size(); first += bands_)
      histograms_->add({&earlier_db[first], bands_}, 1);
  }
  histograms_->add(levels_db, 1);
}

std::vector<std::vector<float>> LevelSpread::take_percentiles(std::span<const double> percents) {
  std::vector out(percents.size(), std::vector<float>(bands_));
  if (!histograms_) read_sorted(percents, out);
  for (std::size_t index = 0; histograms_ && index < percents.size(); ++index) {
    for (std::size_t band = 0; band < bands_; ++band)
      out[index][band] = histograms_->level_past(band, rank_of(percents[index]));
  }
  levels_db_.clear();
  histograms_.reset();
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

}  // namespace hopscope
