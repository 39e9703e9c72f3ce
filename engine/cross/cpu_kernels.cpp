#include "engine/cross/cross_kernels.hpp"

namespace hopscope {
namespace {

/// Calls step(sums, offset of the bin in a frame) for each bin of a column. Its four runs of floats never overlap.
template <class Step>
void for_each_bin(float* column, int bins, Step step) {
#pragma GCC ivdep
  for (int bin = 0; bin < bins; ++bin) {
    CrossSums sums = CrossSums::at(column, bins, bin);
    step(sums, 2 * std::ptrdiff_t{bin});
    sums.put(column, bins, bin);
  }
}

class HostCrossKernels final : public CrossKernels {
 public:
  void add(const CrossJob& job, const Buffer& a, const Buffer& b, Buffer& sums) override {
    const ColumnRange touched = job.columns.within(job.grid.columns({job.frames.begin - 1, job.frames.end}));
    for (auto column = touched.begin; column < touched.end; ++column) {
      float* const own = HostBuffer::floats_of(sums) + (column - job.columns.begin) * job.column_floats();
      const FrameRange frames = job.grid.frames(column).within(job.frames);
      for (auto frame = frames.begin; frame < frames.end; ++frame) {
        const float* const of_a = a.host_data() + (frame - job.frames.begin) * job.frame_floats;
        const float* const of_b = b.host_data() + (frame - job.frames.begin) * job.frame_floats;
        if (job.keeps_loudest) {
          for_each_bin(own, job.bins, [of_a](CrossSums& bin, std::ptrdiff_t at) { bin.keep_if_louder(of_a + at); });
        } else {
          for_each_bin(own, job.bins, [=](CrossSums& bin, std::ptrdiff_t at) { bin.add(of_a + at, of_b + at); });
        }
      }
    }
  }

  void find_hues(const HueJob& job, std::span<const std::int32_t> slots, std::span<const HueRow> rows,
                 const Buffer& sums, Buffer& hues) override {
    float* const out = HostBuffer::floats_of(hues);
    for (std::size_t x = 0; x < slots.size(); ++x) {
      const bool repeats = x > 0 && slots[x] == slots[x - 1];
      const float* const column = sums.host_data() + std::int64_t{std::max(0, slots[x])} * CrossSums::floats * job.bins;
      for (std::size_t y = 0; y < rows.size(); ++y) {
        const std::size_t pixel = y * slots.size() + x;
        if (repeats) {
          out[pixel] = out[pixel - 1];
        } else {
          out[pixel] = slots[x] < 0 ? NAN : job.value_of(column, rows[y]);
        }
      }
    }
  }
};

}  // namespace

CrossKernels& CrossKernels::on_cpu() {
  static HostCrossKernels kernels;
  return kernels;
}

}  // namespace hopscope
