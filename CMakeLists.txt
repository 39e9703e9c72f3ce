cmake_minimum_required(VERSION 3.25)
project(Hopscope VERSION 0.2.0 DESCRIPTION "A fast spectrogram viewer" LANGUAGES C CXX)

option(HOPSCOPE_CUDA "Build the CUDA module if nvcc is found" ON)
set(HOPSCOPE_CUDA_ARCH "" CACHE STRING "A GPU architecture such as 90, or all; by default this machine's, or else 75")
option(HOPSCOPE_TESTS "Build the tests and benchmarks" OFF)
option(HOPSCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(HOPSCOPE_FUZZ "Build the libFuzzer targets (Clang only)" OFF)
set(HOPSCOPE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(cmake/Toolchain.cmake)
include(cmake/Libraries.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Charts Gui Multimedia OpenGL Svg Widgets)
set_property(TARGET Qt6::Core APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_NO_KEYWORDS)

add_subdirectory(engine)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/Packaging.cmake)
if(HOPSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
