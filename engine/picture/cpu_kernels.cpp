#include "engine/picture/cpu_kernels.hpp"

#include <algorithm>

#include "engine/cpu/vector_ops.hpp"
#include "engine/platform/per_thread.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope::cpu {
namespace {

void subtract_median(std::span<float> row) {
  std::vector<float> levels;
  std::copy_if(row.begin(), row.end(), std::back_inserter(levels), [](float db) { return db > floor_db; });
  if (levels.empty()) return;
  const auto middle = levels.begin() + std::ssize(levels) / 2;
  std::nth_element(levels.begin(), middle, levels.end());
  for (float& db : row) db = above_background(db, *middle);
}

}  // namespace

PictureLevels HostPictureKernels::finish(const FinishJob& job, Buffer& picture_buffer) {
  float* const picture = HostBuffer::floats_of(picture_buffer);
  PictureLevels levels{.rows = std::vector<RowLevels>(job.height)};
  std::vector<LevelHistogram> histograms(available_threads());
  parallel_for(job.height, [&](std::int64_t y, int worker) {
    const std::span row(picture + y * job.width, job.width);
    if (job.is_mapped) {
      for (float& db : row) db += floor_db;
    } else {
      to_db(row.data(), row.size());
    }
    if (job.background == Background::subtract) subtract_median(row);

    LevelHistogram histogram;
    int peak_bin = 0;
    for (int x = 0; x < job.width; ++x) {
      const int bin = LevelHistogram::bin_of(row[x]);
      ++histogram.counts[bin];
      if (x >= job.inner_pixels.begin && x < job.inner_pixels.end) peak_bin = std::max(peak_bin, bin);
    }
    levels.rows[y] = RowLevels::of(histogram.counts.data(), job.width, job.blank_pixels, peak_bin);
    histograms[worker] += histogram;
  });
  for (const LevelHistogram& histogram : histograms) levels.histogram += histogram;
  return levels;
}

LevelHistogram HostPictureKernels::subtract(Buffer& picture_buffer, const Buffer& other_buffer, std::size_t pixels,
                                            float counted_from_db) {
  const std::span picture(HostBuffer::floats_of(picture_buffer), pixels);
  const float* other = other_buffer.host_data();
  LevelHistogram histogram;
  for (float& db : picture) {
    const bool counts = std::min(db, *other) >= counted_from_db;
    db -= *other++;
    if (counts) ++histogram.counts[LevelHistogram::bin_of(db)];
  }
  return histogram;
}

std::vector<CellSums> HostPictureKernels::sum_cells(const CellJob& job, const Buffer& column_buffer) {
  const float* const columns = column_buffer.host_data();
  const Range bins{job.bins.front().begin, job.bins.back().end};
  std::vector<CellSums> sums(job.columns.size() * job.bins.size());
  parallel_for(std::ssize(job.columns), [&](std::int64_t cell, int /*worker*/) {
    // Bin by bin first, which the compiler can do in vectors.
    auto& scratch = of_this_thread([] { return std::vector<float>(); });
    scratch.assign(3 * bins.size(), 0);
    float* const plain = scratch.data();
    float* const squared = plain + bins.size();
    float* const fourth = squared + bins.size();
    for (auto column = job.columns[cell].begin; column < job.columns[cell].end; ++column) {
      const float* const powers = columns + column * job.values + bins.begin;
      for (std::int64_t i = 0; i < bins.size(); ++i) {
        CellSums sum{plain[i], squared[i], fourth[i]};
        sum.add(powers[i]);
        plain[i] = sum.plain;
        squared[i] = sum.squared;
        fourth[i] = sum.fourth;
      }
    }

    CellSums* out = &sums[cell * job.bins.size()];
    for (const Range band : job.bins) {
      CellSums sum;
      for (auto i = band.begin - bins.begin; i < band.end - bins.begin; ++i)
        sum = {sum.plain + plain[i], sum.squared + squared[i], sum.fourth + fourth[i]};
      *out++ = sum;
    }
  });
  return sums;
}

}  // namespace hopscope::cpu

hopscope::PictureKernels& hopscope::PictureKernels::on_cpu() {
  static cpu::HostPictureKernels kernels;
  return kernels;
}
