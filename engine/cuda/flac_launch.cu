// In each kernel, blockIdx.y is the span.

#include <algorithm>

#include "engine/cuda/flac_launch.hpp"

namespace hopscope::cuda {
namespace {

constexpr int flac_threads = 256;
constexpr int words_per_thread = 8;
/// A thread spends its time waiting for its own last result, so a file's few warps are best spread over the GPU.
constexpr int packets_per_block = 32;

__global__ void find_packets_kernel(const flac::SpanWork* spans) {
  const flac::SpanWork& span = spans[blockIdx.y];
  const flac::Bytes bytes = span.bytes;
  for (int turn = 0; turn < words_per_thread; ++turn) {
    const std::uint32_t index = (blockIdx.x * words_per_thread + turn) * flac_threads + threadIdx.x;
    if (4 * index >= bytes.size) return;
    const std::uint64_t pair = std::uint64_t{bytes.word(index)} << 32 | bytes.word(index + 1);
    for (int byte = 0; byte < 4; ++byte) {
      if (pair << 8 * byte >> 48 == flac::sync_code) flac::note_packet_at(span, 4 * index + byte);
    }
  }
}

__global__ void __launch_bounds__(packets_per_block) decode_kernel(const flac::SpanWork* spans, int* has_failed) {
  const flac::SpanWork span = spans[blockIdx.y];
  const int packet = blockIdx.x * packets_per_block + threadIdx.x;
  if (packet < span.packet_count() && !flac::decode_packet(span, packet)) has_failed[blockIdx.y] = 1;
}

/// A block for each packet.
__global__ void stereo_kernel(const flac::SpanWork* spans, int* has_failed) {
  const flac::SpanWork span = spans[blockIdx.y];
  if (blockIdx.x >= span.packet_count()) return;
  const flac::Stereo stereo = span.packets[blockIdx.x].stereo;
  const Range frames = span.frames_of(blockIdx.x);
  for (auto frame = frames.begin + threadIdx.x; frame < frames.end; frame += flac_threads) {
    if (!flac::restore_stereo(span, stereo, frame)) has_failed[blockIdx.y] = 1;
  }
}

}  // namespace

void decode_spans(std::span<const flac::SpanWork> spans, const flac::SpanWork* on_device, int* has_failed,
                  const Stream& stream) {
  std::int64_t most_bytes = 0;
  std::int64_t most_packets = 0;
  bool has_stereo = false;
  for (const flac::SpanWork& span : spans) {
    most_bytes = std::max<std::int64_t>(most_bytes, span.bytes.size);
    most_packets = std::max<std::int64_t>(most_packets, span.packet_count());
    has_stereo = has_stereo || span.format.channels == 2;
  }
  const auto for_each_span = [&](std::int64_t blocks) { return dim3(blocks, spans.size()); };

  find_packets_kernel<<<for_each_span(ceil_div(most_bytes, 4 * words_per_thread * flac_threads)), flac_threads, 0,
                        stream.get()>>>(on_device);
  check_launch();
  decode_kernel<<<for_each_span(ceil_div(most_packets, packets_per_block)), packets_per_block, 0, stream.get()>>>(
      on_device, has_failed);
  check_launch();
  if (!has_stereo) return;
  stereo_kernel<<<for_each_span(most_packets), flac_threads, 0, stream.get()>>>(on_device, has_failed);
  check_launch();
}

}  // namespace hopscope::cuda
