find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)

hopscope_library(test_support support hopscope_cpu GTest::gmock GTest::gtest)
target_compile_definitions(hopscope_test_support PUBLIC HOPSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# hopscope_test(NAME FOLDERS ... LIBRARIES ...): hopscope_NAME_tests, from every source in the folders.
function(hopscope_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES")
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_executable(hopscope_${name}_tests ${sources})
  target_link_libraries(hopscope_${name}_tests PRIVATE hopscope_test_support ${arg_LIBRARIES})
  target_compile_options(hopscope_${name}_tests PRIVATE -O1) # Tests take longer to compile than to run.
  add_test(NAME ${name} COMMAND hopscope_${name}_tests --gtest_brief=1)
endfunction()

hopscope_test(engine FOLDERS base dsp audio render cuda measure labels listen LIBRARIES GTest::gtest_main)

file(GLOB sources CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(hopscope_benchmarks ${sources})
target_link_libraries(hopscope_benchmarks PRIVATE hopscope_test_support benchmark::benchmark)
