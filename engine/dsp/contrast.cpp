#include "engine/dsp/contrast.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace hopscope {
namespace {

constexpr double step_db = 5;
constexpr double narrowest_db = 30;

/// Rumble lies in the lowest quarter of a picture, and below this.
constexpr double highest_rumble_hz = 2000;
/// A row whose background is this far above that of one below it holds a steady tone.
constexpr float tone_rise_db = 6;
/// Gusts rise less than this above their row's quiet moments, and a tone's skirt less than that.
constexpr float gust_db = 32;
constexpr float skirt_db = 10;
/// What lies this far below the lowest rows is only their leakage.
constexpr float leakage_db = 70;
/// Rare peaks may rise this far past the range's top.
constexpr float headroom_db = 10;
/// A band this far below the background of the loud ones has been filtered or coded away.
constexpr float empty_band_db = 35;

/// The first row that holds a steady tone, or an event that stands out this far. `rows` are lowest first.
std::size_t first_sound(std::span<const RowLevels> rows, float least_db) {
  float quietest_db = -floor_db;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const auto [quiet_db, median_db, loud_db, peak_db] = rows[index];
    if (peak_db - quiet_db >= least_db || median_db >= quietest_db + tone_rise_db) return index;
    quietest_db = std::min(quietest_db, median_db);
  }
  return rows.size();
}

float highest(std::span<const RowLevels> rows, float RowLevels::*level) {
  return std::ranges::max(rows, {}, level).*level;
}

/// How many of the lowest rows show only a DC offset, wind or rumble, which fall away steadily from 0 Hz.
/// None where there is nothing else to show.
std::size_t rumble_rows(std::span<const RowLevels> rows, const Viewport& view, double dc_reach_hz, Rumble rumble) {
  const auto rows_below = [&](double hz) {
    const double fraction = std::clamp(view.fraction_of_frequency(hz), 0.0, 0.25);
    return static_cast<std::size_t>(std::ceil(fraction * static_cast<double>(rows.size() - 1)));
  };
  const std::size_t dc_rows = rows_below(dc_reach_hz);
  const std::size_t most_rows = rumble == Rumble::none ? dc_rows : std::max(dc_rows, rows_below(highest_rumble_hz));

  const auto above_dc = rows.subspan(dc_rows);
  if (first_sound(above_dc, skirt_db) == above_dc.size()) return 0;
  const std::size_t count = std::min(most_rows, dc_rows + first_sound(above_dc, gust_db));
  return highest(rows.subspan(count), &RowLevels::peak_db) > highest(rows, &RowLevels::peak_db) - leakage_db ? count
                                                                                                             : 0;
}

float background_db(std::span<const RowLevels> rows) {
  std::vector<float> medians;
  for (const RowLevels& row : rows) {
    if (row.median_db > floor_db) medians.push_back(row.median_db);
  }
  if (medians.empty()) return floor_db;

  std::ranges::sort(medians);
  const auto first_in_use = std::ranges::lower_bound(medians, medians[medians.size() * 9 / 10] - empty_band_db);
  return first_in_use[(medians.end() - first_in_use) / 4];
}

}  // namespace

std::optional<DbRange> auto_contrast(std::span<const RowLevels> rows, const Viewport& view, double dc_reach_hz,
                                     Rumble rumble) {
  const std::vector<RowLevels> lowest_first(rows.rbegin(), rows.rend());
  const auto sound = std::span(lowest_first).subspan(rumble_rows(lowest_first, view, dc_reach_hz, rumble));
  const float peak_db = highest(sound, &RowLevels::peak_db);
  if (peak_db <= floor_db) return std::nullopt;

  const float top_db = std::max(highest(sound, &RowLevels::loud_db), peak_db - headroom_db);
  const double high = step_db * std::ceil(top_db / step_db) + 0.0;  // Adding zero turns -0 into 0.
  const double low = step_db * std::floor(background_db(sound) / step_db);
  if (high - low >= narrowest_db) return DbRange{std::max(low, high - widest_contrast_db), high};

  // Little rises above the background, which must not turn bright.
  const double bottom = std::max(low - step_db, high - narrowest_db);
  return DbRange{bottom, bottom + narrowest_db};
}

DbRange difference_contrast(const LevelHistogram& differences) {
  constexpr double share_within = 0.9;
  const auto count_within = [&](float db) {
    const auto* const first = differences.counts.begin();
    return std::accumulate(first + LevelHistogram::bin_of(-db), first + LevelHistogram::bin_of(db), 0.0);
  };

  constexpr float widest_difference_db = 48;
  float end_db = 3;
  while (end_db < widest_difference_db && count_within(end_db) < share_within * count_within(-floor_db)) end_db *= 2;
  return {-end_db, end_db};
}

}  // namespace hopscope
