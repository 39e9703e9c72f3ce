// SearchKernels in the widest SIMD that the processor has.

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "engine/cpu/vector_ops.hpp"
#include "engine/search/search_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/search/cpu_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hopscope::cpu::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
constexpr Tag tag;
constexpr std::int64_t width = hn::MaxLanes(tag);

/// A few columns at a time, so that their bins stay in the cache for all the rows.
void sum_rows(const FeatureJob& job, const float* columns, Range part, float* plane) {
  constexpr std::int64_t tile = 16;
  for (auto first = part.begin; first < part.end; first += tile) {
    const std::int64_t count = std::min(tile, part.end - first);
    for (std::int64_t row = 0; row < std::ssize(job.rows); ++row) {
      const auto [first_bin, bins, first_weight, gain] = job.rows[row];
      const float* const weights = &job.weights[first_weight];
      const float* power = columns + first * job.values + first_bin;
      float* const out = plane + row * job.pitch() + first;
      for (std::int64_t column = 0; column < count; ++column, power += job.values) {
        float sum = 0;
        for (int bin = 0; bin < bins; ++bin) sum += weights[bin] * power[bin];
        out[column] = sum;
      }
    }
  }
}

/// The mean of the levels, with those above their mean counted as that mean.
float background_of(std::span<const float> levels_db, int event_columns, float& highest_db) {
  contrast::RowTally tally{.sum_db = cpu::sum_of(levels_db), .sounding = static_cast<float>(levels_db.size())};
  const auto [lowest, highest] = cpu::extremes_of(levels_db);
  highest_db = std::max(highest_db, highest);
  for (std::size_t column = 0; column < levels_db.size() && lowest <= floor_db; ++column) {
    if (levels_db[column] <= floor_db) {
      tally.sum_db -= floor_db;
      --tally.sounding;
    } else if (column == 0 || levels_db[column - 1] <= floor_db) {
      ++tally.onsets;
    }
  }
  if (tally.has_only_events(std::ssize(levels_db), event_columns)) return floor_db;

  const float mean_db = tally.sum_db / tally.sounding;
  const float below = std::transform_reduce(levels_db.begin(), levels_db.end(), 0.0F, std::plus(), [&](float db) {
    return db > floor_db ? std::min(db - mean_db, 0.0F) : 0.0F;
  });
  return mean_db + below / tally.sounding;
}

/// From power to dB above the floor, which is 0 for what lies far below it.
void compress_block(const FeatureJob& job, Range block, float* plane, std::vector<float>& levels_db) {
  const int rows = static_cast<int>(job.rows.size());
  std::array<float, FeatureJob::most_contrast_rows> backgrounds_db{};
  float highest_db = floor_db;
  for (int row = 0; row < rows; ++row) {
    levels_db.assign(plane + row * job.pitch() + block.begin, plane + row * job.pitch() + block.end);
    cpu::to_db(levels_db.data(), levels_db.size());
    backgrounds_db.at(row) = background_of(levels_db, job.event_columns, highest_db);
  }

  const float neutral = std::pow(10.0F, contrast::neutral_db / 10);
  for (int row = 0; row < rows; ++row) {
    const float gain = std::pow(
        10.0F, -contrast::floor_of(backgrounds_db.data(), row, rows, highest_db, block.size(), job.event_columns) / 10);
    const std::span cells(plane + row * job.pitch() + block.begin, block.size());
    for (float& cell : cells) cell = cell > floor_power ? 1 + cell * gain : neutral;
    cpu::to_db(cells.data(), cells.size());
  }
}

/// In place. At the edges the nearest cells stand in for those that are missing.
void take_off_surroundings(const FeatureJob& job, float* plane) {
  constexpr int reach = contrast::reach;
  constexpr std::int64_t strip = 256;
  const int rows = static_cast<int>(job.rows.size());
  // Each row's strip, after the cells before it as they were.
  std::vector<std::array<float, strip + 2L * reach>> cells(rows);
  std::vector<std::array<float, strip>> along(rows);
  for (int row = 0; row < rows; ++row) std::fill_n(&cells[row][strip], reach, plane[row * job.pitch()]);

  for (std::int64_t first = 0; first < job.columns; first += strip) {
    const std::int64_t count = std::min(strip, job.columns - first);
    for (int row = 0; row < rows; ++row) {
      std::copy_n(&cells[row][strip], reach, cells[row].data());
      std::copy_n(plane + row * job.pitch() + first, count + reach, &cells[row][reach]);
      for (std::int64_t column = 0; column < count; column += width) {
        auto sum = hn::Zero(tag);
        for (int other = 0; other <= 2 * reach; ++other) sum = sum + hn::LoadU(tag, &cells[row][column + other]);
        hn::StoreU(sum, tag, &along[row][column]);
      }
    }
    for (int row = 0; row < rows; ++row) {
      const auto gain = hn::Set(tag, job.rows[row].gain);
      for (std::int64_t column = 0; column < count; column += width) {
        auto sum = hn::Zero(tag);
        for (int other = row - reach; other <= row + reach; ++other)
          sum = sum + hn::LoadU(tag, &along[std::clamp(other, 0, rows - 1)][column]);
        float* const out = plane + row * job.pitch() + first + column;
        const auto own = hn::LoadU(tag, out) - hn::Set(tag, contrast::remainder_db);
        hn::StoreU(hn::NegMulAdd(sum, hn::Set(tag, contrast::surround_weight), own) * gain, tag, out);
      }
    }
  }
}

constexpr int vectors_at_once = 4;

/// Raises `best` to the products with one group of patterns, for vectors_at_once vectors of positions.
void multiply_group(const CorrelationJob& job, const float* features, const float* patterns, float* best) {
  constexpr int group = CorrelationJob::group;
  const std::int64_t pattern_floats = std::int64_t{job.rows} * job.padded_length();
  hn::Vec<Tag> sums[group][vectors_at_once];
  for (auto& of_pattern : sums) {
    for (auto& sum : of_pattern) sum = hn::Zero(tag);
  }
  for (int row = 0; row < job.rows; ++row, features += job.pitch, patterns += job.padded_length()) {
    for (int column = 0; column < job.length; ++column) {
      hn::Vec<Tag> weights[group];
      for (int pattern = 0; pattern < group; ++pattern)
        weights[pattern] = hn::Set(tag, patterns[pattern * pattern_floats + column]);
      for (int vector = 0; vector < vectors_at_once; ++vector) {
        const auto cells = hn::LoadU(tag, features + column + vector * width);
        for (int pattern = 0; pattern < group; ++pattern)
          sums[pattern][vector] = hn::MulAdd(cells, weights[pattern], sums[pattern][vector]);
      }
    }
  }
  for (int vector = 0; vector < vectors_at_once; ++vector) {
    auto highest = hn::LoadU(tag, best + vector * width);
    for (const auto& of_pattern : sums) highest = hn::Max(highest, of_pattern[vector]);
    hn::StoreU(highest, tag, best + vector * width);
  }
}

}  // namespace

void describe_plane(const FeatureJob& job, const float* columns, float* plane) {
  const auto fill_rows = [&](Range part, float value) {
    for (std::int64_t row = 0; row < std::ssize(job.rows); ++row)
      std::fill_n(plane + row * job.pitch() + part.begin, part.size(), value);
  };
  if (job.blocks.empty()) {
    sum_rows(job, columns, {0, job.columns}, plane);
    fill_rows({job.columns, job.pitch()}, 0);
    return cpu::to_db(plane, job.rows.size() * job.pitch());
  }

  std::vector<float> levels_db;
  std::int64_t done = 0;
  for (const Range block : job.blocks) {
    fill_rows({std::exchange(done, block.end), block.begin}, contrast::neutral_db);
    sum_rows(job, columns, block, plane);
    compress_block(job, block, plane, levels_db);
  }
  fill_rows({done, job.pitch()}, contrast::neutral_db);
  take_off_surroundings(job, plane);
}

std::vector<ScorePeak> correlate_plane(const CorrelationJob& job, const float* features) {
  std::vector<float> means(job.pitch);
  std::vector<float> deviations(job.pitch);
  for (std::int64_t column = 0; column < job.columns; column += width) {
    auto sum = hn::Zero(tag);
    for (int row = 0; row < job.rows; ++row) sum = sum + hn::LoadU(tag, features + row * job.pitch + column);
    const auto mean = sum / hn::Set(tag, static_cast<float>(job.rows));
    auto squares = hn::Zero(tag);
    for (int row = 0; row < job.rows; ++row) {
      const auto deviation = hn::LoadU(tag, features + row * job.pitch + column) - mean;
      squares = hn::MulAdd(deviation, deviation, squares);
    }
    hn::StoreU(mean, tag, &means[column]);
    hn::StoreU(squares, tag, &deviations[column]);
  }

  std::vector<ScorePeak> peaks;
  std::vector<float> scores(job.pitch);
  for (const Range among : job.positions) {
    std::fill_n(&scores[among.begin], among.size(), 0.0F);
    for (auto first = among.begin; first < among.end; first += vectors_at_once * width) {
      for (std::size_t at = 0; at < job.patterns.size();
           at += std::size_t{CorrelationJob::group} * job.rows * job.padded_length())
        multiply_group(job, features + first, &job.patterns[at], &scores[first]);
    }
    for (auto at = among.begin; at < among.end; ++at) scores[at] = job.score(scores[at], &means[at], &deviations[at]);
    for (auto at = among.begin; at < among.end; ++at) {
      if (job.is_peak(scores.data(), at, among)) peaks.push_back(ScorePeak::at(scores.data(), at, among));
    }
  }
  return peaks;
}

}  // namespace hopscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hopscope::cpu {

HWY_EXPORT(describe_plane);
HWY_EXPORT(correlate_plane);

class HostSearchKernels final : public SearchKernels {
 public:
  void describe(const FeatureJob& job, const Buffer& columns, Buffer& features) override {
    HWY_DYNAMIC_DISPATCH(describe_plane)(job, columns.host_data(), HostBuffer::floats_of(features));
  }
  std::vector<ScorePeak> correlate(const CorrelationJob& job, const Buffer& features) override {
    return HWY_DYNAMIC_DISPATCH(correlate_plane)(job, features.host_data());
  }
};

}  // namespace hopscope::cpu

hopscope::SearchKernels& hopscope::SearchKernels::on_cpu() {
  static cpu::HostSearchKernels kernels;
  return kernels;
}
#endif
