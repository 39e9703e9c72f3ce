find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hopscope ${sources})
target_link_libraries(hopscope PRIVATE hopscope_window CLI11::CLI11)
install(TARGETS hopscope RUNTIME DESTINATION bin)
if(TARGET hopscope_cuda)
  add_dependencies(hopscope hopscope_cuda)
endif()
