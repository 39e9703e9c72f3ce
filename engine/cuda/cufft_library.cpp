#include "engine/cuda/cufft_library.hpp"

#include <cstdlib>
#include <string>

#include "engine/base/errors.hpp"
#include "engine/platform/process.hpp"

namespace hopscope::cuda {
namespace {

CufftLibrary load() {
  const char* const chosen = std::getenv("HOPSCOPE_CUFFT");
  const std::string name = chosen != nullptr ? chosen : "libcufft.so." + std::to_string(CUFFT_VER_MAJOR);
  const SharedLibrary loaded(name);
  const auto find = [&]<class Function>(const char* symbol, Function& function) {
    function = reinterpret_cast<Function>(loaded.find(symbol));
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
