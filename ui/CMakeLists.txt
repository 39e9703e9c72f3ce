pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)


hopscope_library(figure hopscope_api Qt6::Gui Qt6::Svg PkgConfig::ISAL)
qt_add_resources(resource_sources ${PROJECT_SOURCE_DIR}/resources/resources.qrc)
target_sources(hopscope_figure PRIVATE ${resource_sources})
target_compile_definitions(hopscope_figure PUBLIC HOPSCOPE_VERSION="${PROJECT_VERSION}")

set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF) # Otherwise each library waits for those below it to be linked.
hopscope_library(model hopscope_figure)
hopscope_library(sound hopscope_listen Qt6::Multimedia)

set(without_widgets ${hopscope_libraries})
set(hopscope_libraries)
hopscope_library(widgets hopscope_model Qt6::Charts)
hopscope_library(canvas hopscope_model Qt6::Widgets Qt6::OpenGL)
hopscope_library(shell hopscope_widgets hopscope_canvas hopscope_sound)

hopscope_feature(analysis hopscope_shell)
hopscope_feature(calibration hopscope_shell)
hopscope_feature(compare hopscope_shell)
hopscope_feature(figures hopscope_shell)
hopscope_feature(files hopscope_shell)
hopscope_feature(first_look hopscope_shell)
hopscope_feature(help hopscope_shell)
hopscope_feature(inspector hopscope_shell)
hopscope_feature(labels hopscope_shell)
hopscope_feature(layouts hopscope_shell)
hopscope_feature(levels hopscope_shell)
hopscope_feature(measure hopscope_shell)
hopscope_feature(sound hopscope_shell)
hopscope_feature(search hopscope_labels_feature hopscope_sound_feature)
hopscope_feature(spectrum hopscope_shell)
hopscope_feature(survey hopscope_search_feature)
hopscope_feature(tiers hopscope_sound_feature)
hopscope_feature(timeline hopscope_shell)
hopscope_feature(timing hopscope_shell)
hopscope_feature(tracks hopscope_shell)
hopscope_feature(transfer hopscope_shell)
hopscope_feature(view hopscope_shell)

hopscope_link_features(hopscope_shell)
hopscope_library(window ${hopscope_libraries} ${hopscope_features})
hopscope_optimise(1 model sound widgets shell features window)
hopscope_optimise(2 figure canvas)

hopscope_precompile(gui BASED_ON standard HEADERS <QImage> <QObject> <QPainter> <QTimer> LIBRARIES Qt6::Gui)
hopscope_use_precompiled(gui ${without_widgets})
hopscope_precompile(widgets BASED_ON gui
  HEADERS <QApplication> <QComboBox> <QDialog> <QDoubleSpinBox> <QFormLayout> <QLabel> <QMainWindow> <QMenu>
    <QMouseEvent> <QPushButton>
  LIBRARIES Qt6::Widgets)
hopscope_use_precompiled(widgets ${hopscope_libraries})
