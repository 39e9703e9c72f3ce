# The libraries that engine/platform needs on each system. It also sets `matio_name`, by which matio is loaded on first
# use: that of the version whose header this is.

if(WIN32)
  find_path(MATIO_INCLUDE_DIRS matio.h REQUIRED)
  set(matio_name libmatio.dll)
  return()
endif()

pkg_check_modules(GLIB REQUIRED glib-2.0)
pkg_check_modules(MATIO REQUIRED matio)
pkg_check_modules(PULSE REQUIRED libpulse)
# Without their compiler flags, which would not match the precompiled headers.
target_include_directories(hopscope_platform SYSTEM PRIVATE ${GLIB_INCLUDE_DIRS})
target_link_libraries(hopscope_platform PRIVATE ${GLIB_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
# By itself, so that only a program with sound needs the sound server's library.
set_source_files_properties(platform/linux/sound_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(hopscope_platform PRIVATE ${PULSE_LINK_LIBRARIES})

file(REAL_PATH ${MATIO_LIBDIR}/libmatio.so matio_file)
string(REGEX MATCH "libmatio[.]so[.]([0-9]+)" matio_name ${matio_file})
set(hopscope_matio_version ${CMAKE_MATCH_1} PARENT_SCOPE)
