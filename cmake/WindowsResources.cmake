# Gives the programs for Windows their icon, version and manifest.

enable_language(RC)
set(icon_sizes 16 32 48 256)
foreach(size IN LISTS icon_sizes)
  execute_process(COMMAND rsvg-convert -w ${size} -o ${size}.png ${PROJECT_SOURCE_DIR}/resources/icons/hopscope.svg
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
list(TRANSFORM icon_sizes APPEND .png OUTPUT_VARIABLE icon_files)
execute_process(COMMAND icotool --create -o hopscope.ico ${icon_files}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)

configure_file(resources/windows/hopscope.rc.in hopscope.rc @ONLY)
add_library(hopscope_resources OBJECT ${PROJECT_BINARY_DIR}/hopscope.rc)
foreach(program hopscope hopscope_engine_tests)
  if(TARGET ${program})
    target_link_libraries(${program} PRIVATE hopscope_resources)
  endif()
endforeach()
