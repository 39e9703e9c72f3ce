#include "engine/render/cuda_module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "engine/base/errors.hpp"

namespace hopscope {

std::shared_ptr<Backend> load_cuda_backend(const CudaOptions& options) {
  // Neither library is ever closed: buffers and CUDA's own exit handlers outlive any one back end.
  if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) throw BackendError("no NVIDIA driver is installed");
  std::error_code error;
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe", error).parent_path().parent_path();
  const auto path = prefix / "lib/hopscope/hopscope-cuda.so";
  if (!std::filesystem::exists(path, error)) {
    throw BackendError(fmt::format("this build has no CUDA module ({}); build it with nvcc installed", path.string()));
  }
  void* module = dlopen(path.c_str(), RTLD_LAZY);
  void* entry = module != nullptr ? dlsym(module, "hopscope_make_cuda_backend") : nullptr;
  if (entry == nullptr) throw BackendError(fmt::format("the CUDA module did not load ({})", dlerror()));
  std::shared_ptr<Backend> backend;
  reinterpret_cast<MakeCudaBackend*>(entry)(options, backend);
  return backend;
}

}  // namespace hopscope
