#include "engine/cuda/work_stream.hpp"

#include <algorithm>
#include <cstring>

namespace hopscope::cuda {

void WorkStream::download(const void* device, void* host, std::size_t bytes) const {
  constexpr std::size_t buffer_bytes = 512 << 10;
  const std::scoped_lock lock(mutex_);
  std::byte* const buffers = buffers_.reserve(2 * buffer_bytes);
  const auto bytes_of = [&](std::size_t piece) { return std::min(buffer_bytes, bytes - piece * buffer_bytes); };
  const auto request = [&](std::size_t piece) {
    check(cudaMemcpyAsync(buffers + piece % 2 * buffer_bytes,
                          static_cast<const std::byte*>(device) + piece * buffer_bytes, bytes_of(piece),
                          cudaMemcpyDeviceToHost, get()),
          "download a result");
    arrived_.at(piece % 2).record(*this);
  };

  request(0);
  for (std::size_t piece = 0; piece * buffer_bytes < bytes; ++piece) {
    if ((piece + 1) * buffer_bytes < bytes) request(piece + 1);
    arrived_.at(piece % 2).synchronize();
    std::memcpy(static_cast<std::byte*>(host) + piece * buffer_bytes, buffers + piece % 2 * buffer_bytes,
                bytes_of(piece));
  }
}

}  // namespace hopscope::cuda
