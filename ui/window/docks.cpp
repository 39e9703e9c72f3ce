#include "ui/window/docks.hpp"

#include <QScrollArea>

#include "ui/panels/controls_panel.hpp"
#include "ui/panels/panels.hpp"

namespace hopscope {
namespace {

constexpr int scroll_bar_room_px = 24;
constexpr int bottom_height_px = 170;

QScrollArea* scrolling(QWidget* panel) {
  auto* area = new QScrollArea;
  area->setWidget(panel);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setMinimumWidth(panel->minimumSizeHint().width() + scroll_bar_room_px);
  return area;
}

}  // namespace

Docks::Docks(QMainWindow& window, Context& context) : window_(window), labels_(new LabelsPanel(context)) {
  constexpr auto right = Qt::RightDockWidgetArea;
  constexpr auto bottom = Qt::BottomDockWidgetArea;
  window.setCorner(Qt::BottomRightCorner, right);

  QDockWidget* controls = add("controls", QObject::tr("Settings"), scrolling(new ControlsPanel(context)), right);
  QDockWidget* spectrum = add("spectrum", QObject::tr("Spectrum"), make_spectrum_panel(context), bottom);
  add("inspector", QObject::tr("Window inspector"), make_inspector_panel(context), bottom);
  add("selection", QObject::tr("Selection"), make_selection_panel(context), right);
  labels_dock_ = add("labels", QObject::tr("Labels"), labels_, bottom);
  add("properties", QObject::tr("Properties"), make_properties_panel(context), right);
  add("timing", QObject::tr("Timing"), make_timing_panel(context), bottom);

  for (QDockWidget* dock : docks_) dock->setVisible(dock == controls || dock == spectrum);
  window.resizeDocks({controls}, {controls->widget()->minimumWidth()}, Qt::Horizontal);
  window.resizeDocks({spectrum}, {bottom_height_px}, Qt::Vertical);
}

QDockWidget* Docks::add(const char* name, const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
  auto* dock = new QDockWidget(title, &window_);
  dock->setObjectName(name);
  dock->setWidget(panel);
  dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
  window_.addDockWidget(area, dock);

  // Those at the bottom are tabs of one another.
  const auto first =
      std::ranges::find_if(docks_, [&](QDockWidget* other) { return window_.dockWidgetArea(other) == area; });
  if (first != docks_.end() && area == Qt::BottomDockWidgetArea) window_.tabifyDockWidget(*first, dock);
  return docks_.emplace_back(dock);
}

LabelsPanel& Docks::show_labels() {
  labels_dock_->show();
  labels_dock_->raise();
  return *labels_;
}

bool Docks::is_stale() const {
  return std::ranges::any_of(docks_, [](const QDockWidget* dock) {
    const auto* panel = dynamic_cast<const Panel*>(dock->widget());
    return panel != nullptr && panel->is_stale();
  });
}

}  // namespace hopscope
