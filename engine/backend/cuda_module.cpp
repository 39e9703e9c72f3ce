#include "engine/backend/cuda_module.hpp"

#include <fmt/core.h>

#include "cuda_interface.hpp"
#include "engine/base/errors.hpp"
#include "engine/platform/process.hpp"

namespace hopscope {

MakeCudaBackend* open_cuda_module(const std::filesystem::path& path) {
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) {
    throw BackendError(fmt::format("this build has no CUDA module ({}); build it with nvcc installed", path.string()));
  }
  const SharedLibrary module(path.string());
  if (!module.problem().empty()) throw BackendError(fmt::format("the CUDA module did not load ({})", module.problem()));

  // The two sides pass C++ objects to each other, so any difference in their headers could corrupt memory.
  const auto* entry = static_cast<const CudaModuleEntry*>(module.find("hopscope_cuda_module"));
  if (entry == nullptr || std::string_view(entry->interface_hash) != cuda_interface_hash) {
    throw BackendError(fmt::format(
        "the CUDA module ({}) belongs to another build of Hopscope; build or install it again", path.string()));
  }
  return entry->make_backend;
}

std::shared_ptr<Backend> load_cuda_backend(const CudaOptions& options, const std::filesystem::path& installed_in) {
  if (const std::string problem = gpu_driver_problem(); !problem.empty()) throw BackendError(problem);
  const auto prefix = installed_in.empty() ? program_path().parent_path().parent_path() : installed_in;
  return open_cuda_module(prefix / "lib/hopscope/hopscope-cuda.so")(options);
}

}  // namespace hopscope
