find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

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

hopscope_test(engine
  FOLDERS dsp audio render cuda measure settings labels listen session
  LIBRARIES hopscope_session hopscope_measure hopscope_labels hopscope_listen GTest::gtest_main)
hopscope_test(app FOLDERS app LIBRARIES hopscope_figure GTest::gtest_main)
hopscope_test(ui FOLDERS ui LIBRARIES hopscope_window Qt6::Test)
add_dependencies(hopscope_app_tests hopscope)
add_dependencies(hopscope_ui_tests hopscope)
foreach(ratio 1.5 2)
  add_test(NAME ui-at-${ratio}x COMMAND hopscope_ui_tests --gtest_brief=1 --gtest_filter=*Tick*:*OpenGl*:*Wheel*:*ABoxIsM*)
  set_tests_properties(ui-at-${ratio}x PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${ratio})
endforeach()
# The windows share a display, and so its focus.
set_tests_properties(ui ui-at-1.5x ui-at-2x PROPERTIES RESOURCE_LOCK display)

file(GLOB sources CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(hopscope_benchmarks ${sources})
target_link_libraries(hopscope_benchmarks PRIVATE hopscope_test_support hopscope_window benchmark::benchmark)

if(HOPSCOPE_FUZZ)
  foreach(name audio text)
    add_executable(hopscope_fuzz_${name} fuzz/fuzz_${name}.cpp)
    target_link_libraries(hopscope_fuzz_${name} PRIVATE hopscope_labels)
    target_link_options(hopscope_fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
