#include "engine/cuda/cufft_library.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <string>

#include "engine/base/errors.hpp"

namespace hopscope::cuda {
namespace {

CufftLibrary load() {
  const char* const chosen = std::getenv("HOPSCOPE_CUFFT");
  const std::string name = chosen != nullptr ? chosen : "libcufft.so." + std::to_string(CUFFT_VER_MAJOR);
  void* const handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  const auto find = [&]<class Function>(const char* symbol, Function& function) {
    function = handle != nullptr ? reinterpret_cast<Function>(dlsym(handle, symbol)) : nullptr;
    if (function == nullptr) throw JobRefused("this size needs cuFFT on the GPU, and " + name + " did not load");
  };

  CufftLibrary library{};
  find("cufftCreate", library.create);
  find("cufftDestroy", library.destroy);
  find("cufftSetAutoAllocation", library.set_auto_allocation);
  find("cufftMakePlan1d", library.make_plan);
  find("cufftSetStream", library.set_stream);
  find("cufftSetWorkArea", library.set_work_area);
  find("cufftExecC2C", library.transform);
  return library;
}

}  // namespace

const CufftLibrary& cufft() {
  static const CufftLibrary library = load();
  return library;
}

}  // namespace hopscope::cuda
