# The helpers that every library is made with.

# hopscope_precompile(NAME [BASED_ON OTHER] HEADERS ... LIBRARIES ...): a set of precompiled headers that targets share.
# Parsing the standard library and Qt again for each file would be over half of the build.
function(hopscope_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BASED_ON" "HEADERS;LIBRARIES;OPTIONS")
  set(target hopscope_headers_${name})
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  set_target_properties(${target} PROPERTIES AUTOMOC OFF)
  if(arg_BASED_ON)
    get_target_property(inherited hopscope_headers_${arg_BASED_ON} PRECOMPILE_HEADERS)
  endif()
  target_precompile_headers(${target} PRIVATE ${inherited} ${arg_HEADERS})
  target_link_libraries(${target} PRIVATE fmt::fmt ${arg_LIBRARIES})
  target_compile_options(${target} PRIVATE ${arg_OPTIONS})
endfunction()

function(hopscope_use_precompiled name)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM hopscope_headers_${name})
    # The headers are compiled with -fPIC, and would not suit a program's -fPIE.
    target_compile_options(${target} PRIVATE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-fPIC>")
  endforeach()
endfunction()

# hopscope_layer(FOLDER [LIBRARIES...]): the folder may include its own headers, and those of these libraries and of
# theirs. scripts/check-layers holds it to that, from the list that this writes. Sets `reachable` to those folders.
set(HOPSCOPE_LAYER_LIST ${PROJECT_BINARY_DIR}/layers.txt)
file(WRITE ${HOPSCOPE_LAYER_LIST} "")
function(hopscope_layer folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folders)
  foreach(library IN LISTS ARGN)
    if(library MATCHES "^hopscope_")
      get_target_property(below ${library} HOPSCOPE_FOLDERS)
      list(APPEND folders ${below})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(JOIN folders " " line)
  file(APPEND ${HOPSCOPE_LAYER_LIST} "${line}\n")
  set(reachable ${folders} PARENT_SCOPE)
endfunction()

# Sets `sources` to all in and below a folder. A feature's subfolder that is named after one of hopscope_open_layers is
# built with that layer instead, so that the feature can stay in one place.
# A subfolder that is named after a system is built only for that.
set(hopscope_open_layers cuda settings figure)
set(hopscope_other_system windows)
if(WIN32)
  set(hopscope_other_system linux)
endif()
function(hopscope_sources_of folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.hpp)
  list(JOIN hopscope_open_layers | open_layers)
  list(FILTER sources EXCLUDE REGEX "^${folder}/(${open_layers})/")
  list(FILTER sources EXCLUDE REGEX "(^|/)${hopscope_other_system}/")
  if(folder IN_LIST hopscope_open_layers)
    file(GLOB of_features CONFIGURE_DEPENDS */${folder}/*pp features/*/${folder}/*pp)
    list(APPEND sources ${of_features})
  endif()
  set(sources ${sources} PARENT_SCOPE)
endfunction()

# hopscope_library(FOLDER [LIBRARIES...]): hopscope_FOLDER, which it adds to `hopscope_libraries`.
function(hopscope_library folder)
  hopscope_sources_of(${folder})
  add_library(hopscope_${folder} STATIC ${sources})
  target_include_directories(hopscope_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(hopscope_${folder} PUBLIC ${ARGN})
  hopscope_layer(${folder} ${ARGN})
  set_target_properties(hopscope_${folder} PROPERTIES HOPSCOPE_FOLDERS "${reachable}")
  set(hopscope_libraries ${hopscope_libraries} hopscope_${folder} PARENT_SCOPE)
endfunction()

# hopscope_feature(NAME [LIBRARIES...]): hopscope_NAME_feature, for the folder features/NAME, which it adds to
# `hopscope_features`. It is a layer of its own, but a library for each would cost every one six seconds of compiling.
function(hopscope_feature name)
  hopscope_sources_of(features/${name})
  hopscope_layer(features/${name} ${ARGN})
  add_library(hopscope_${name}_feature INTERFACE)
  set_target_properties(hopscope_${name}_feature PROPERTIES HOPSCOPE_FOLDERS "${reachable}")
  set(hopscope_features ${hopscope_features} hopscope_${name}_feature PARENT_SCOPE)
  set(hopscope_feature_sources ${hopscope_feature_sources} ${sources} PARENT_SCOPE)
endfunction()

# hopscope_link_features(LIBRARIES...): hopscope_features, the one library of them all.
function(hopscope_link_features)
  add_library(hopscope_features STATIC ${hopscope_feature_sources})
  target_link_libraries(hopscope_features PUBLIC ${ARGN})
  set_target_properties(hopscope_features PROPERTIES UNITY_BUILD_BATCH_SIZE 30 HOPSCOPE_FOLDERS "")
  set(hopscope_libraries ${hopscope_libraries} hopscope_features PARENT_SCOPE)
endfunction()

set(hopscope_level_1 -O1)
set(hopscope_level_2 -O2)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_UNITY_BUILD AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  # These passes take a fifth of the time for such code. clang-tidy, whose build precompiles no headers, lacks the flags.
  list(APPEND hopscope_level_1 -fno-inline-functions-called-once -fno-tree-pta -fno-tree-dse -fno-tree-fre)
  list(APPEND hopscope_level_2 -fno-inline-functions-called-once -fno-inline-functions -fno-schedule-insns2)
endif()

# hopscope_optimise(LEVEL FOLDERS...): less than a release's -O3, which takes twice as long to compile as -O1. That is for
# code that passes over no samples, labels or pixels, and -O2 for code whose loops need no vectors.
function(hopscope_optimise level)
  foreach(folder IN LISTS ARGN)
    target_compile_options(hopscope_${folder} PRIVATE "$<$<CONFIG:Release>:${hopscope_level_${level}}>")
  endforeach()
endfunction()

# hopscope_cpu_kernels(FILES...): hot loops, which may fuse their arithmetic. Each is compiled by itself, since Highway
# includes a file again for every instruction set. Vectors without a size known at compile time are left out: they
# cannot be kept in arrays.
set(hopscope_quick_arithmetic -ffp-contract=fast -fno-math-errno -fno-trapping-math)
function(hopscope_cpu_kernels)
  set_source_files_properties(${ARGN} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "${hopscope_quick_arithmetic};$<$<CONFIG:Release>:-O3>"
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
endfunction()
