find_package(GTest REQUIRED)


hopscope_library(support hopscope_api GTest::gmock GTest::gtest)
target_compile_definitions(hopscope_support PUBLIC HOPSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")


add_library(hopscope_stale_module MODULE support/stale_module/module.cpp)
target_include_directories(hopscope_stale_module PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(hopscope_stale_module PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)

set(CMAKE_UNITY_BUILD_BATCH_SIZE 16) # A whole program of tests would keep one core busy for minutes.
set(quick_to_compile -O1) # Tests take longer to compile than to run.
hopscope_precompile(engine_tests BASED_ON standard HEADERS <fstream> <gmock/gmock.h> <random>
  LIBRARIES GTest::gmock OPTIONS ${quick_to_compile})


# hopscope_test(NAME HEADERS ... LIBRARIES ...): hopscope_NAME_tests, from every source in and below the folder NAME.
function(hopscope_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS" "LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(hopscope_${name}_tests ${sources})
  target_link_libraries(hopscope_${name}_tests PRIVATE hopscope_support ${arg_LIBRARIES})
  target_compile_options(hopscope_${name}_tests PRIVATE ${quick_to_compile})
  hopscope_use_precompiled(${arg_HEADERS} hopscope_${name}_tests)
  add_test(NAME ${name} COMMAND hopscope_${name}_tests --gtest_brief=1)
endfunction()

hopscope_test(engine HEADERS engine_tests LIBRARIES GTest::gtest_main)
add_dependencies(hopscope_engine_tests hopscope_stale_module)
if(WIN32)
  return() # scripts/test-windows gives the Windows program to Linux's tests of the commands.
endif()

# For support/linux/disk_spy.cpp.
target_link_options(hopscope_support PUBLIC LINKER:--wrap=pread,--wrap=fsync,--wrap=close,--undefined=__wrap_pread)

find_package(benchmark REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
hopscope_precompile(ui_tests BASED_ON widgets HEADERS <fstream> <gmock/gmock.h> <random> <QTest>
  LIBRARIES GTest::gmock Qt6::Widgets Qt6::Multimedia Qt6::Test OPTIONS ${quick_to_compile})
hopscope_test(app HEADERS engine_tests LIBRARIES hopscope_figure GTest::gtest_main)
hopscope_test(ui HEADERS ui_tests LIBRARIES hopscope_window Qt6::Test)
add_dependencies(hopscope_app_tests hopscope)
add_dependencies(hopscope_ui_tests hopscope)
foreach(ratio 1.5 2)
  add_test(NAME ui-at-${ratio}x COMMAND hopscope_ui_tests --gtest_brief=1 --gtest_filter=*Tick*:*OpenGl*:*Wheel*:*ABoxIsM*)
  set_tests_properties(ui-at-${ratio}x PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${ratio})
endforeach()
# The windows share a display, and so its focus.
set_tests_properties(ui ui-at-1.5x ui-at-2x PROPERTIES RESOURCE_LOCK display)

if(HOPSCOPE_PYTHON)
  find_package(Python REQUIRED)
  add_test(NAME python COMMAND Python::Interpreter -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python RESOURCE_LOCK display)
endif()

file(GLOB sources CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(hopscope_benchmarks ${sources})
target_link_libraries(hopscope_benchmarks PRIVATE hopscope_support hopscope_window benchmark::benchmark)
hopscope_use_precompiled(widgets hopscope_benchmarks)

if(HOPSCOPE_FUZZ)
  foreach(name audio flac measured radio text)
    add_executable(hopscope_fuzz_${name} fuzz/fuzz_${name}.cpp)
    target_link_libraries(hopscope_fuzz_${name} PRIVATE hopscope_labels)
    target_link_options(hopscope_fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
