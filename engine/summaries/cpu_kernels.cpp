#include "engine/summaries/index_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/summaries/cpu_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hopscope::HWY_NAMESPACE {

void index_column(const float* powers, int frames, float* column) {
  // All whole vectors at once, so that the powers are read in the order in which they lie.
  constexpr int last_bin = IndexColumn::bins - 1;
  index_bins<last_bin>(powers, frames, column);
  index_bins<1>(powers + last_bin, frames, column + last_bin);
}

}  // namespace hopscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hopscope {
namespace {

HWY_EXPORT(index_column);

class HostIndexKernels final : public IndexKernels {
 public:
  void index_runs(const Buffer& powers, std::span<const Range> runs, std::span<float> columns) override {
    const auto index_one = HWY_DYNAMIC_DISPATCH(index_column);
    for (std::size_t run = 0; run < runs.size(); ++run) {
      index_one(powers.host_data() + runs[run].begin * IndexColumn::bins, static_cast<int>(runs[run].size()),
                &columns[run * IndexColumn::values]);
    }
  }
};

}  // namespace

IndexKernels& IndexKernels::on_cpu() {
  static HostIndexKernels kernels;
  return kernels;
}

}  // namespace hopscope
#endif
