# What `cmake --install` adds to the program and its CUDA module, and the .deb that `cpack` makes of it all.

set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
install(FILES ${desktop}/hopscope.desktop DESTINATION share/applications)
install(FILES ${desktop}/org.hopscope.Hopscope.metainfo.xml DESTINATION share/metainfo)
install(FILES ${desktop}/hopscope-types.xml DESTINATION share/mime/packages RENAME hopscope.xml)
install(FILES ${desktop}/hopscope.1 DESTINATION share/man/man1)
install(FILES ${desktop}/hopscope.bash DESTINATION share/bash-completion/completions RENAME hopscope)
install(FILES resources/icons/hopscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES LICENSE DESTINATION share/doc/hopscope RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/hopscope)
install(DIRECTORY docs DESTINATION share/doc/hopscope)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME hopscope)
set(CPACK_PACKAGE_CONTACT "The Hopscope authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Shows every frame of an hour of audio, recomputed while the window and hop change.\nUses an NVIDIA GPU where there is one, and the CPU otherwise.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads its plugins, figures their font, and the engine matio, without linking to them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, libmatio${hopscope_matio_version}")
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.7)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-svg-plugins")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
