// A CUDA module as another build would have left it. Its back end must never be asked for.

#include <cstdlib>

#include "engine/backend/cuda_module.hpp"

extern "C" const hopscope::CudaModuleEntry hopscope_cuda_module{
    .interface_hash = "another build",
    .make_backend = [](const hopscope::CudaOptions&) -> std::shared_ptr<hopscope::Backend> { std::abort(); }};
