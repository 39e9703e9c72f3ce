#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>

#include "engine/base/errors.hpp"

/// Owners for CUDA's handles. Destructors ignore failures: by then the device is lost, and a call has reported it.
namespace hopscope::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would report this failure as its own.
  const auto message = std::string("CUDA could not ") + action + " (" + cudaGetErrorString(status) + ")";
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw BackendError(message);
}

inline void check_launch() { check(cudaGetLastError(), "start a kernel"); }

template <auto Destroy>
struct Deleter {
  template <class Handle>
  void operator()(Handle* handle) const {
    Destroy(handle);
  }
};

class Stream {
 public:
  /// A lower number runs first.
  explicit Stream(int priority = 0) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority), "create a stream");
    owned_.reset(stream);
    stream_ = stream;
  }
  /// Another library's, which stays its own.
  explicit Stream(cudaStream_t borrowed) : stream_(borrowed) {}

  cudaStream_t get() const { return stream_; }
  bool is_borrowed() const { return !owned_; }
  void synchronize() const { check(cudaStreamSynchronize(get()), "finish its work"); }

 private:
  std::unique_ptr<CUstream_st, Deleter<cudaStreamDestroy>> owned_;
  cudaStream_t stream_ = nullptr;
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
    event_.reset(event);
  }
  void record(const Stream& stream) { check(cudaEventRecord(event_.get(), stream.get()), "record an event"); }
  void synchronize() const { check(cudaEventSynchronize(event_.get()), "wait for an event"); }
  /// Later work on `waiting` starts after the work now on `first`.
  void order(const Stream& first, const Stream& waiting) {
    record(first);
    check(cudaStreamWaitEvent(waiting.get(), event_.get()), "order two streams");
  }

 private:
  std::unique_ptr<CUevent_st, Deleter<cudaEventDestroy>> event_;
};

/// Memory that grows on demand and loses its contents when it does. Freeing waits for the device.
template <cudaError_t (*Allocate)(void**, std::size_t), cudaError_t (*Free)(void*)>
class Memory {
 public:
  template <class T = std::byte>
  T* reserve(std::size_t count) {
    if (count * sizeof(T) > bytes_) {
      *this = {};
      void* data = nullptr;
      check(Allocate(&data, count * sizeof(T)), "allocate memory");
      data_.reset(data);
      bytes_ = count * sizeof(T);
    }
    return as<T>();
  }
  template <class T = std::byte>
  T* as() const {
    return static_cast<T*>(data_.get());
  }
  std::size_t bytes() const { return bytes_; }

 private:
  std::unique_ptr<void, Deleter<Free>> data_;
  std::size_t bytes_ = 0;
};

using DeviceMemory = Memory<cudaMalloc, cudaFree>;
using PinnedMemory = Memory<cudaMallocHost, cudaFreeHost>;

/// Copies a small table from pageable memory, which may change as soon as this returns.
template <class T>
const T* upload(const T* values, std::size_t count, DeviceMemory& memory, const Stream& stream) {
  T* device = memory.reserve<T>(count);
  check(cudaMemcpyAsync(device, values, count * sizeof(T), cudaMemcpyHostToDevice, stream.get()), "upload a table");
  return device;
}

/// Likewise for a vector or span, whose successors will vary in size.
template <class Table>
auto load_table(const Table& table, DeviceMemory& memory, const Stream& stream) {
  constexpr std::size_t usual_bytes = 256 << 10;  // Growing later would wait for the device.
  memory.reserve(usual_bytes);
  return upload(table.data(), table.size(), memory, stream);
}

}  // namespace hopscope::cuda
