pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(FLAC REQUIRED IMPORTED_TARGET flac)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(OGG REQUIRED IMPORTED_TARGET ogg)
pkg_check_modules(PUGIXML REQUIRED IMPORTED_TARGET pugixml)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET soxr)

hopscope_library(base base fmt::fmt Threads::Threads)
hopscope_library(dsp dsp hopscope_base PkgConfig::FFTW)
hopscope_library(audio audio hopscope_base PkgConfig::FLAC PkgConfig::OGG PkgConfig::SNDFILE)
hopscope_library(render render hopscope_dsp hopscope_audio ${CMAKE_DL_LIBS})

# The program refuses a CUDA module that was built from other headers than its own.
file(GLOB shared_headers CONFIGURE_DEPENDS base/*.hpp dsp/*.hpp audio/*.hpp render/*.hpp)
set(interface_header ${CMAKE_CURRENT_BINARY_DIR}/generated/cuda_interface.hpp)
add_custom_command(OUTPUT ${interface_header}
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${shared_headers}" -DOUTPUT=${interface_header}
    -P ${PROJECT_SOURCE_DIR}/cmake/CudaInterface.cmake
  DEPENDS ${shared_headers} VERBATIM)
add_library(hopscope_cuda_interface INTERFACE ${interface_header})
target_include_directories(hopscope_cuda_interface INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(hopscope_render PRIVATE hopscope_cuda_interface)

hopscope_library(cpu cpu hopscope_render PkgConfig::HIGHWAY)
# Vectors without a size known at compile time cannot be kept in the butterflies' arrays.
target_compile_definitions(hopscope_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
# Highway includes each of these files again for every instruction set.
set_source_files_properties(cpu/lane_fft.cpp cpu/match_ops.cpp cpu/vector_ops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(hopscope_cpu PRIVATE -ffp-contract=fast -fno-math-errno -fno-trapping-math)

hopscope_library(listen listen hopscope_dsp hopscope_audio PkgConfig::SOXR)
hopscope_library(measure measure hopscope_cpu hopscope_listen)
hopscope_library(search search hopscope_measure)
hopscope_library(tracks tracks hopscope_measure)
hopscope_library(keeping keeping hopscope_audio nlohmann_json::nlohmann_json)
hopscope_library(settings settings hopscope_dsp hopscope_keeping)
hopscope_library(timeline timeline hopscope_render hopscope_settings)
hopscope_library(labels labels hopscope_timeline PkgConfig::PUGIXML)
hopscope_library(document document hopscope_labels)
hopscope_library(reports reports hopscope_search hopscope_tracks hopscope_document)
hopscope_library(session session hopscope_cpu)

hopscope_precompile(standard HEADERS <algorithm> <array> <chrono> <cmath> <condition_variable> <deque> <filesystem>
  <fmt/format.h> <functional> <map> <memory> <mutex> <numeric> <optional> <set> <span> <stop_token> <string> <thread>
  <unordered_map> <vector>)
hopscope_use_precompiled(standard hopscope_base hopscope_dsp hopscope_audio hopscope_render hopscope_measure
  hopscope_keeping hopscope_settings hopscope_timeline hopscope_labels hopscope_document hopscope_listen hopscope_search
  hopscope_tracks hopscope_reports hopscope_session)

# The module uses only the declarations of hopscope_render. Linking it would bring FFTW, and its licence, along.
hopscope_layer(cuda hopscope_render)
if(HOPSCOPE_CUDA)
  include(${PROJECT_SOURCE_DIR}/cmake/Cuda.cmake)
  if(CMAKE_CUDA_COMPILER)
    add_subdirectory(cuda)
  endif()
endif()
