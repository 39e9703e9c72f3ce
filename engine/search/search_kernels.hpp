#pragma once

#include <span>
#include <vector>

#include "engine/backend/backend.hpp"
#include "engine/dsp/levels.hpp"

/// What a back end is asked to do in a search, and the arithmetic that the CPU and the GPU share.
/// docs/search.md explains the method.
namespace hopscope {

/// A weighted sum of neighbouring bins.
struct FeatureRow {
  std::int32_t first_bin = 0;
  std::int32_t bins = 0;
  std::int32_t first_weight = 0;
  float gain = 1;  ///< How much the row's contrast counts.
};

/// Makes a plane of features, [row][column], from columns of power.
struct FeatureJob {
  static constexpr int most_contrast_rows = 64;

  int values = 0;  ///< Floats per column.
  std::int64_t columns = 0;
  std::span<const FeatureRow> rows;
  std::span<const float> weights;
  /// Rising. Each has its own background, and columns outside them hold no sound. Without any, the features are the
  /// rows' levels in dB.
  std::span<const Range> blocks;
  int event_columns = 0;  ///< How long the sound is that is looked for.

  /// Floats from one row to the next. The spare ones let a correlation read whole vectors.
  HOPSCOPE_HOST_DEVICE std::int64_t pitch() const { return (columns + 127) / 32 * 32; }
};

/// From levels to what stands out of the background, and then out of its surroundings.
namespace contrast {

constexpr float floor_above_background_db = 2;
/// No background lies further below its block's loudest cell.
constexpr float range_db = 55;
/// What plain background comes to, and so what stands in for no sound.
constexpr float neutral_db = 2.6F;
/// The surroundings reach this many cells each way, and this share of their mean is taken off.
constexpr int reach = 4;
constexpr float surround_share = 0.8F;
constexpr float surround_weight = surround_share / ((2 * reach + 1) * (2 * reach + 1));
/// What is then left of plain background. It is taken off too, so that the rows' gains leave it flat.
constexpr float remainder_db = neutral_db * (1 - surround_share);

/// A first look at one row of a block. Digital silence is no background, unless sound only comes in short events.
struct RowTally {
  float sum_db = 0;  ///< Of the cells that are not silent.
  float sounding = 0;
  float onsets = 0;
  float highest_db = floor_db;

  HOPSCOPE_HOST_DEVICE bool has_only_events(std::int64_t columns, int event_columns) const {
    return sounding < static_cast<float>(columns) &&
           sounding <= 2.0F * static_cast<float>(event_columns) * fmaxf(1, onsets);
  }
};

/// A block that is hardly longer than the event shows no background in time, so its rows borrow their neighbours'.
HOPSCOPE_HOST_DEVICE inline float floor_of(const float* backgrounds_db, int row, int rows, float highest_db,
                                           std::int64_t columns, int event_columns) {
  const int borrowed = columns < std::int64_t{2} * event_columns ? reach : 0;
  float lowest_db = backgrounds_db[row];
  for (int other = row - borrowed; other <= row + borrowed; ++other) {
    if (other >= 0 && other < rows) lowest_db = fminf(lowest_db, backgrounds_db[other]);
  }
  return fmaxf(fmaxf(lowest_db, highest_db - range_db), floor_db + 10) + floor_above_background_db;
}

}  // namespace contrast

/// Slides patterns along a plane of features. A position's score is the highest of their correlations there.
struct CorrelationJob {
  /// Patterns come in groups of this many, and their rows in whole fours of columns, filled up with zeros.
  static constexpr int group = 3;

  std::int64_t columns = 0;
  std::int64_t pitch = 0;
  int rows = 0;
  int length = 0;                    ///< In columns.
  std::span<const float> patterns;   ///< [pattern][row][padded column], each with a mean of 0 and a norm of 1.
  std::span<const Range> positions;  ///< The first columns at which to look.
  float least_spread_db = 0;         ///< A flatter place counts as if its standard deviation were this.
  float threshold = 0;
  int radius = 1;  ///< A peak is the highest score within so many columns.

  HOPSCOPE_HOST_DEVICE int padded_length() const { return (length + 3) / 4 * 4; }
  HOPSCOPE_HOST_DEVICE int pattern_count() const { return static_cast<int>(patterns.size()) / rows / padded_length(); }

  /// From a product with a pattern, and each column's mean and squared deviations from the position on.
  HOPSCOPE_HOST_DEVICE float score(float product, const float* means, const float* deviations) const {
    float sum = 0;
    float squares = 0;
    float within = 0;
    for (int column = 0; column < length; ++column) {
      const float offset = means[column] - means[0];  // Which keeps the digits that the difference below needs.
      sum += offset;
      squares += offset * offset;
      within += deviations[column];
    }
    const float total = within + static_cast<float>(rows) * (squares - sum * sum / static_cast<float>(length));
    const float least = least_spread_db * least_spread_db * static_cast<float>(rows * length);
    return total < 1e-4F * least ? 0 : product / sqrtf(fmaxf(total, least));
  }

  /// Of equal scores the first counts.
  HOPSCOPE_HOST_DEVICE bool is_peak(const float* scores, std::int64_t position, Range among) const {
    const float own = scores[position];
    if (!(own > 0) || own < threshold) return false;
    for (int distance = 1; distance <= radius; ++distance) {
      if (position - distance >= among.begin && scores[position - distance] >= own) return false;
      if (position + distance < among.end && scores[position + distance] > own) return false;
    }
    return true;
  }
};

struct ScorePeak {
  std::int32_t position = 0;
  float score = 0;
  float offset = 0;  ///< Of a parabola's top from the position, in columns.

  HOPSCOPE_HOST_DEVICE static ScorePeak at(const float* scores, std::int64_t position, Range among) {
    ScorePeak peak{static_cast<std::int32_t>(position), fminf(1, scores[position])};
    if (position == among.begin || position + 1 == among.end) return peak;
    const float curvature = scores[position - 1] - 2 * scores[position] + scores[position + 1];
    if (curvature < 0) peak.offset = (scores[position - 1] - scores[position + 1]) / (2 * curvature);
    return peak;
  }
};

/// Any thread may call. On the CPU each call uses one thread, since a search runs its batches side by side.
class SearchKernels : public Kernels {
 public:
  static constexpr std::string_view name = "search";
  static SearchKernels& on_cpu();

  /// `features` has room for the job's rows, each a pitch long.
  virtual void describe(const FeatureJob& job, const Buffer& columns, Buffer& features) = 0;
  /// By rising position.
  virtual std::vector<ScorePeak> correlate(const CorrelationJob& job, const Buffer& features) = 0;
};

}  // namespace hopscope
