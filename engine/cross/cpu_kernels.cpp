#include "engine/cross/hue_kernels.hpp"

namespace hopscope {
namespace {

/// One column of pixels at a time. The bins are picked first, so that the arithmetic runs in SIMD.
class ColumnOfHues {
 public:
  ColumnOfHues(const HueJob& job, std::span<const HueRow> rows)
      : job_(job), rows_(rows), picked_(CrossSums::floats * rows.size()), origins_(rows.size()) {}

  void find(const float* column, float* out) {
    const HueJob job = job_;
    const auto height = static_cast<int>(rows_.size());
    float* const picked = picked_.data();
    float* const origins = origins_.data();
    for (int y = 0; y < height; ++y) {
      const HueRow row = rows_[y];
      const int bin = row.end - row.first == 1 ? row.first : job.loudest_bin(column, row);
      (row.end > row.first ? CrossSums::at(column, job.bins, bin) : CrossSums()).put(picked, height, y);
      origins[y] = job.origin_turns(row, bin);
    }

    const auto for_each_row = [=](auto value_of) {
#pragma GCC ivdep
      for (int y = 0; y < height; ++y) out[y] = value_of(CrossSums::at(picked, height, y), origins[y]);
    };
    if (job.hue == Hue::balance) return for_each_row([](CrossSums sums, float) { return HueJob::balance_of(sums); });
    if (job.hue == Hue::coherence)
      return for_each_row([](CrossSums sums, float) { return HueJob::coherence_of(sums); });
    for_each_row([job](CrossSums sums, float origin) { return job.angle_of(sums, origin); });
  }

 private:
  HueJob job_;
  std::span<const HueRow> rows_;
  std::vector<float> picked_;  ///< A column of CrossSums with a bin for each row.
  std::vector<float> origins_;
};

class HostHueKernels final : public HueKernels {
 public:
  void find_hues(const HueJob& job, std::span<const std::int32_t> slots, std::span<const HueRow> rows,
                 const Buffer& sums, Buffer& hues) override {
    constexpr std::size_t block_px = 16;  // A cache line of each row.
    ColumnOfHues finder(job, rows);
    std::vector<float> block(block_px * rows.size());
    for (std::size_t first = 0; first < slots.size(); first += block_px) {
      const std::span own = slots.subspan(first, std::min(block_px, slots.size() - first));
      for (std::size_t x = 0; x < own.size(); ++x) {
        float* const line = &block[x * rows.size()];
        if (own[x] < 0) {
          std::fill_n(line, rows.size(), NAN);
        } else if (x > 0 && own[x] == own[x - 1]) {
          std::copy_n(line - rows.size(), rows.size(), line);
        } else {
          finder.find(sums.host_data() + std::int64_t{own[x]} * CrossSums::floats * job.bins, line);
        }
      }
      for (std::size_t y = 0; y < rows.size(); ++y) {
        float* const out = HostBuffer::floats_of(hues) + y * job.width + job.first_x + first;
        for (std::size_t x = 0; x < own.size(); ++x) out[x] = block[x * rows.size() + y];
      }
    }
  }
};

}  // namespace

HueKernels& HueKernels::on_cpu() {
  static HostHueKernels kernels;
  return kernels;
}

}  // namespace hopscope
