#include "engine/render/cuda_module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "cuda_interface.hpp"
#include "engine/base/errors.hpp"

namespace hopscope {

// No library is ever closed: buffers and CUDA's own exit handlers outlive any one back end.

MakeCudaBackend* open_cuda_module(const std::filesystem::path& path) {
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) {
    throw BackendError(fmt::format("this build has no CUDA module ({}); build it with nvcc installed", path.string()));
  }
  void* module = dlopen(path.c_str(), RTLD_LAZY);
  if (module == nullptr) throw BackendError(fmt::format("the CUDA module did not load ({})", dlerror()));

  // The two sides pass C++ objects to each other, so any difference in their headers could corrupt memory.
  const auto* entry = static_cast<const CudaModuleEntry*>(dlsym(module, "hopscope_cuda_module"));
  if (entry == nullptr || std::string_view(entry->interface_hash) != cuda_interface_hash) {
    throw BackendError(fmt::format(
        "the CUDA module ({}) belongs to another build of Hopscope; build or install it again", path.string()));
  }
  return entry->make_backend;
}

std::shared_ptr<Backend> load_cuda_backend(const CudaOptions& options) {
  if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) throw BackendError("no NVIDIA driver is installed");
  std::error_code reported_as_missing;
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe", reported_as_missing).parent_path().parent_path();
  return open_cuda_module(prefix / "lib/hopscope/hopscope-cuda.so")(options);
}

}  // namespace hopscope
