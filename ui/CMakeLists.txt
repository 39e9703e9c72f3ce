pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
set(CMAKE_AUTOMOC ON)

hopscope_library(figure figure hopscope_session hopscope_labels Qt6::Gui Qt6::Svg PkgConfig::ISAL)
qt_add_resources(resource_sources ${PROJECT_SOURCE_DIR}/resources/resources.qrc)
target_sources(hopscope_figure PRIVATE ${resource_sources})
target_compile_definitions(hopscope_figure PUBLIC HOPSCOPE_VERSION="${PROJECT_VERSION}")

hopscope_library(model model hopscope_session hopscope_measure hopscope_labels Qt6::Core)
hopscope_library(sound sound hopscope_listen Qt6::Multimedia)
hopscope_library(canvas canvas hopscope_model hopscope_figure Qt6::Widgets Qt6::OpenGL)
hopscope_library(panels panels hopscope_canvas Qt6::Charts)
hopscope_library(window window hopscope_panels hopscope_sound)
