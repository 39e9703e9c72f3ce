#pragma once

#include <filesystem>

#include "engine/backend/backend.hpp"

namespace hopscope {

/// A stream of another library in this process, such as PyTorch.
struct CallerStream {
  int device = 0;
  std::uintptr_t handle = 0;

  bool operator==(const CallerStream&) const = default;
};

/// The defaults are the tuned ones. Tests and benchmarks change them to reach other paths.
struct CudaOptions {
  bool fused = true;                    ///< Otherwise every size goes through cuFFT.
  std::size_t sample_budget_bytes = 0;  ///< GPU memory for samples; 0 for most of what is free.
  std::size_t cufft_batch_bytes = 0;    ///< 0 to suit the GPU's cache.
  int cufft_streams = 2;
  int upload_streams = 8;  ///< Each has a thread and two pinned buffers.

  /// The back end then only queues its work there, and its results are ready in that stream's order.
  std::optional<CallerStream> caller_stream = std::nullopt;

  bool operator==(const CudaOptions&) const = default;
};

/// Loads the CUDA module and starts the GPU, which takes some tenths of a second.
/// Throws BackendError with the reason where there is no module, driver or usable device.
/// `installed_in` is the folder that holds bin and lib; by default this program's.
std::shared_ptr<Backend> load_cuda_backend(const CudaOptions& options = {},
                                           const std::filesystem::path& installed_in = {});

using MakeCudaBackend = std::shared_ptr<Backend>(const CudaOptions& options);

/// The module's one export, named hopscope_cuda_module. Its layout must never change.
struct CudaModuleEntry {
  const char* interface_hash;
  MakeCudaBackend* make_backend;
};

/// Throws BackendError where the file is missing, does not load, or was built from other headers than this program.
MakeCudaBackend* open_cuda_module(const std::filesystem::path& path);

}  // namespace hopscope
