set(CMAKE_CUDA_ARCHITECTURES 75)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
# CMake before 3.25.2 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

# With the kernels of each feature, from its own folder.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ../*/cuda/*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS *.cu ../*/cuda/*.cu)
# The FFTs take long, and are better spread over the cores. The other kernels' time goes into reading their headers.
file(GLOB ffts *_pool.cu *_kernel.cu reassign.cu)
list(REMOVE_ITEM kernels ${ffts})
if(CMAKE_UNITY_BUILD)
  list(TRANSFORM kernels REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" includes ${kernels})
  set(kernels ${CMAKE_CURRENT_BINARY_DIR}/small_kernels.cu)
  file(CONFIGURE OUTPUT ${kernels} CONTENT ${includes})
endif()
add_library(hopscope_cuda MODULE ${ffts} ${kernels} ${sources})
set_source_files_properties(${ffts} ${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(hopscope_cuda PROPERTIES
  PREFIX ""
  OUTPUT_NAME hopscope-cuda
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hopscope
  CUDA_ARCHITECTURES "${hopscope_cuda_architectures}"
  CUDA_STANDARD 20
  CXX_VISIBILITY_PRESET hidden
  # Where cuFFT is looked for, once a size needs it.
  BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR}
  INSTALL_RPATH /usr/local/cuda/lib64)
target_compile_options(hopscope_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--threads=0;-Wno-deprecated-gpu-targets>")
target_compile_definitions(hopscope_cuda PRIVATE HOPSCOPE_OLDEST_GPU=${hopscope_oldest_gpu})
target_link_libraries(hopscope_cuda PRIVATE hopscope_source hopscope_cuda_interface CUDA::cudart_static)
# A module may otherwise lack a function until the moment that it is called.
if(NOT HOPSCOPE_SANITIZE)
  target_link_options(hopscope_cuda PRIVATE LINKER:--no-undefined)
endif()
install(TARGETS hopscope_cuda LIBRARY DESTINATION lib/hopscope)
