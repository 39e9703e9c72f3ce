#pragma once

#include <cufft.h>

namespace hopscope::cuda {

/// The functions of cuFFT that are used. Most sizes need none, and the driver comes without them.
struct CufftLibrary {
  decltype(&cufftCreate) create;
  decltype(&cufftDestroy) destroy;
  decltype(&cufftSetAutoAllocation) set_auto_allocation;
  decltype(&cufftMakePlan1d) make_plan;
  decltype(&cufftSetStream) set_stream;
  decltype(&cufftSetWorkArea) set_work_area;
  decltype(&cufftExecC2C) transform;
};

/// Loads it at the first call, for good. Throws JobRefused where it is not installed.
const CufftLibrary& cufft();

}  // namespace hopscope::cuda
