find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hopscope ${sources})
target_link_libraries(hopscope PRIVATE hopscope_window CLI11::CLI11)
hopscope_layer(${CMAKE_CURRENT_SOURCE_DIR} hopscope_window)
# It is compiled last, and in one part it would leave the other cores idle.
set_target_properties(hopscope PROPERTIES UNITY_BUILD_BATCH_SIZE 11)
target_compile_options(hopscope PRIVATE "$<$<CONFIG:Release>:${hopscope_level_1}>") # See hopscope_optimise.
hopscope_use_precompiled(widgets hopscope)
install(TARGETS hopscope RUNTIME DESTINATION bin)
if(TARGET hopscope_cuda)
  add_dependencies(hopscope hopscope_cuda)
endif()
