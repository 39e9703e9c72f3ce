set(CMAKE_CUDA_ARCHITECTURES 75)
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.0)
  message(STATUS "nvcc is older than 12.0: building without the CUDA module")
  return()
endif()
find_package(CUDAToolkit REQUIRED)
# CMake before 3.25.2 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

if(HOPSCOPE_CUDA_ARCH)
  set(architectures ${HOPSCOPE_CUDA_ARCH}-real)
elseif(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
  set(architectures 75-real 80-real 86-real 90)
else()
  # Code for 86 also runs on 87 and 89. The last one comes with PTX, for GPUs yet to come.
  set(architectures 75-real 80-real 86-real 90-real 100-real 120)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(hopscope_cuda MODULE ${sources})
set_target_properties(hopscope_cuda PROPERTIES
  PREFIX ""
  OUTPUT_NAME hopscope-cuda
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hopscope
  CUDA_ARCHITECTURES "${architectures}"
  CUDA_STANDARD 20
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH /usr/local/cuda/lib64)
target_compile_options(hopscope_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--threads=0>")
target_link_libraries(hopscope_cuda PRIVATE hopscope_audio hopscope_cuda_interface CUDA::cudart_static CUDA::cufft)
install(TARGETS hopscope_cuda LIBRARY DESTINATION lib/hopscope)
