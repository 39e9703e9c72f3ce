#pragma once

#include "engine/backend/backend.hpp"

namespace hopscope {

/// `fastest` uses the SIMD kernel for the sizes where it beats FFTW. The others are for tests and benchmarks.
enum class CpuKernel { fastest, fftw, simd };

std::shared_ptr<Backend> make_cpu_backend(CpuKernel kernel = CpuKernel::fastest);

}  // namespace hopscope
