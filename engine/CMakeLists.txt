pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(EIGEN REQUIRED eigen3)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(FLAC REQUIRED IMPORTED_TARGET flac)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(OGG REQUIRED IMPORTED_TARGET ogg)
pkg_check_modules(PUGIXML REQUIRED IMPORTED_TARGET pugixml)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET soxr)

find_library(LIQUID_LIBRARY liquid REQUIRED) # liquid-dsp has no file for pkg-config.

hopscope_library(base fmt::fmt Threads::Threads)
hopscope_library(platform hopscope_base)
include(${PROJECT_SOURCE_DIR}/cmake/Platform.cmake)
hopscope_library(threads hopscope_platform)
hopscope_library(dsp hopscope_threads PkgConfig::FFTW)
hopscope_library(source hopscope_threads)
hopscope_library(audio hopscope_source nlohmann_json::nlohmann_json PkgConfig::ARCHIVE PkgConfig::FLAC
  PkgConfig::HIGHWAY PkgConfig::OGG PkgConfig::SNDFILE)
set_source_files_properties(audio/measured/mat_arrays.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS HOPSCOPE_MATIO_LIBRARY="${matio_name}" INCLUDE_DIRECTORIES "${MATIO_INCLUDE_DIRS}")
hopscope_library(keeping hopscope_audio)
hopscope_library(settings hopscope_dsp hopscope_keeping)
hopscope_library(timeline hopscope_settings)
hopscope_library(backend hopscope_dsp hopscope_source)
hopscope_library(cpu hopscope_backend PkgConfig::HIGHWAY)
hopscope_library(scan hopscope_cpu)
hopscope_library(summaries hopscope_scan hopscope_timeline)
hopscope_library(cross hopscope_scan)
hopscope_library(inverse hopscope_scan)
hopscope_library(arrays hopscope_inverse hopscope_audio)
hopscope_library(picture hopscope_summaries hopscope_cross)
hopscope_library(opening hopscope_summaries)
hopscope_library(sharpness hopscope_picture)
hopscope_library(listen hopscope_dsp hopscope_audio PkgConfig::SOXR ${LIQUID_LIBRARY})
hopscope_library(waveform hopscope_cpu hopscope_listen)
hopscope_library(labels hopscope_opening PkgConfig::PUGIXML)
hopscope_library(document hopscope_labels)
hopscope_library(tables hopscope_labels hopscope_cross)
hopscope_library(levels hopscope_tables hopscope_inverse)
hopscope_library(indices hopscope_levels)
hopscope_library(measure hopscope_levels)
hopscope_library(search hopscope_levels hopscope_document)
hopscope_library(survey hopscope_tables hopscope_document)
target_include_directories(hopscope_survey SYSTEM PRIVATE ${EIGEN_INCLUDE_DIRS})
hopscope_library(tracks hopscope_measure hopscope_listen)
# Every folder above, so that a front end needs to link only this.
hopscope_library(api ${hopscope_libraries})

hopscope_optimise(1 platform keeping settings opening api)
hopscope_optimise(2 backend timeline cross inverse labels document search survey)
target_compile_options(hopscope_indices PRIVATE -fno-math-errno) # Square roots then fit into vectors.
target_compile_options(hopscope_cpu PRIVATE ${hopscope_quick_arithmetic})
hopscope_cpu_kernels(cpu/lane_fft.cpp cpu/spectrum_ops.cpp cpu/vector_ops.cpp picture/cpu_compose.cpp
  picture/cpu_kernels.cpp search/cpu_kernels.cpp cross/cpu_kernels.cpp inverse/cpu_kernels.cpp summaries/cpu_kernels.cpp
  audio/decoders/int16_samples.cpp)

hopscope_precompile(standard HEADERS <algorithm> <array> <chrono> <cmath> <condition_variable> <deque> <filesystem>
  <fmt/format.h> <functional> <map> <memory> <mutex> <numeric> <optional> <set> <span> <stop_token> <string> <thread>
  <unordered_map> <vector>)
list(REMOVE_ITEM hopscope_libraries hopscope_cpu hopscope_indices)
hopscope_use_precompiled(standard ${hopscope_libraries})

# The program refuses a CUDA module that was built from other headers than its own.
file(GLOB shared_headers CONFIGURE_DEPENDS base/*.hpp dsp/*.hpp source/*.hpp backend/*.hpp */*_kernels.hpp)
set(interface_header ${CMAKE_CURRENT_BINARY_DIR}/generated/cuda_interface.hpp)
add_custom_command(OUTPUT ${interface_header}
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${shared_headers}" -DOUTPUT=${interface_header}
    -P ${PROJECT_SOURCE_DIR}/cmake/CudaInterface.cmake
  DEPENDS ${shared_headers} VERBATIM)
add_library(hopscope_cuda_interface INTERFACE ${interface_header})
target_include_directories(hopscope_cuda_interface INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(hopscope_backend PRIVATE hopscope_cuda_interface)

# The module uses only the declarations of hopscope_backend. Linking it would bring FFTW, and its licence, along.
hopscope_layer(cuda hopscope_backend)
if(HOPSCOPE_CUDA)
  include(${PROJECT_SOURCE_DIR}/cmake/Cuda.cmake)
  if(CMAKE_CUDA_COMPILER)
    add_subdirectory(cuda)
  endif()
endif()
