#include <algorithm>

#include "engine/base/range.hpp"
#include "engine/cuda/gather.hpp"

namespace hopscope::cuda {
namespace {

constexpr int gather_threads = 256;
constexpr int gathered_per_thread = 8;

/// No product is fused with a sum, since the host rounds each.
__device__ float sample_of(const Slice& slice, int index) {
  if (slice.floats != nullptr) return slice.floats[index];
  if (slice.shorts != nullptr) return slice.shorts[index] * 0x1p-15F;
  if (slice.bytes != nullptr) return slice.form.value_of(slice.bytes[index]) * slice.gain;
  const auto of_channel = [&](int channel) {
    return __fmul_rn(static_cast<float>(slice.integers[channel * slice.pitch + index]) * slice.full_scale_step,
                     slice.gain);
  };
  if (slice.kind == Channel::Kind::single) return of_channel(0);
  if (slice.kind == Channel::Kind::side) return (of_channel(0) - of_channel(1)) / 2;
  float sum = 0;
  for (int channel = 0; channel < slice.channels; ++channel) sum += of_channel(channel);
  return __fdiv_rn(sum, static_cast<float>(slice.channels));
}

__global__ void gather_kernel(const Slice* slices) {
  const Slice slice = slices[blockIdx.x];
  for (int index = blockIdx.y * gather_threads + threadIdx.x; index < slice.count; index += gridDim.y * gather_threads)
    slice.target[index] = sample_of(slice, index);
}

}  // namespace

void gather(std::span<const Slice> slices, DeviceMemory& table, const Stream& stream) {
  if (slices.empty()) return;
  const int longest = std::ranges::max(slices, {}, &Slice::count).count;
  // Few long slices need many blocks each to fill the GPU. Among many short ones, most of those would be idle.
  constexpr std::int64_t most_blocks = 8192;
  const auto blocks_each =
      std::min(ceil_div(longest, gather_threads * gathered_per_thread), ceil_div(most_blocks, std::ssize(slices)));
  gather_kernel<<<dim3(slices.size(), blocks_each), gather_threads, 0, stream.get()>>>(
      load_table(slices, table, stream));
  check_launch();
}

}  // namespace hopscope::cuda
