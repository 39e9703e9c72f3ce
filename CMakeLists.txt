cmake_minimum_required(VERSION 3.25)
project(Hopscope VERSION 0.1.0 DESCRIPTION "A fast spectrogram viewer" LANGUAGES C CXX)

option(HOPSCOPE_CUDA "Build the CUDA module if nvcc is found" ON)
set(HOPSCOPE_CUDA_ARCH "" CACHE STRING "Build for this one architecture, such as 90, instead of all common ones")
option(HOPSCOPE_TESTS "Build the tests and benchmarks" ON)
option(HOPSCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(HOPSCOPE_FUZZ "Build the libFuzzer targets (Clang only)" OFF)
set(HOPSCOPE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(cmake/Toolchain.cmake)

add_subdirectory(engine)
if(HOPSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
