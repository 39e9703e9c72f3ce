find_package(CLI11 REQUIRED)

hopscope_library(core hopscope_api CLI11::CLI11)
hopscope_optimise(1 core)
hopscope_use_precompiled(standard hopscope_core)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hopscope ${sources})
target_link_libraries(hopscope PRIVATE hopscope_window hopscope_core)
hopscope_layer(${CMAKE_CURRENT_SOURCE_DIR} hopscope_window hopscope_core)
# It is compiled last, and in one part it would leave the other cores idle.
set_target_properties(hopscope PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
target_compile_options(hopscope PRIVATE "$<$<CONFIG:Release>:${hopscope_level_1}>") # See hopscope_optimise.
hopscope_use_precompiled(widgets hopscope)
install(TARGETS hopscope RUNTIME DESTINATION bin)
if(TARGET hopscope_cuda)
  add_dependencies(hopscope hopscope_cuda)
endif()
