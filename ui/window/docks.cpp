#include "ui/window/docks.hpp"

#include <QDataStream>
#include <QEvent>
#include <QScrollArea>
#include <QToolBar>

#include "ui/panels/controls_panel.hpp"
#include "ui/panels/days_panel.hpp"
#include "ui/panels/files_panel.hpp"
#include "ui/panels/hits_panel.hpp"
#include "ui/panels/inspector_panel.hpp"
#include "ui/panels/levels_panel.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/spectrum_panel.hpp"

namespace hopscope {
namespace {

constexpr int layout_version = 1;
constexpr int scroll_bar_room_px = 24;
constexpr int bottom_height_px = 215;

/// Scrolls only up and down, and so grows as wide as its panel ever needs.
class Scrolling final : public QScrollArea {
 public:
  explicit Scrolling(QWidget* panel) {
    panel->layout()->setSizeConstraint(QLayout::SetMinimumSize);  // Wrapped text would let its rows be squeezed.
    setWidget(panel);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    make_room();
  }

 protected:
  bool event(QEvent* event) override {
    if (event->type() == QEvent::LayoutRequest) make_room();
    return QScrollArea::event(event);
  }

 private:
  void make_room() {
    setMinimumWidth(std::max(minimumWidth(), widget()->minimumSizeHint().width() + scroll_bar_room_px));
  }
};

}  // namespace

Docks::Docks(QMainWindow& window, Context& context) : window_(window), labels_(new LabelsPanel(context)) {
  constexpr auto right = Qt::RightDockWidgetArea;
  constexpr auto bottom = Qt::BottomDockWidgetArea;
  window.setCorner(Qt::BottomRightCorner, right);

  QDockWidget* controls = add("controls", QObject::tr("Settings"), new Scrolling(new ControlsPanel(context)), right);
  QDockWidget* spectrum = add("spectrum", QObject::tr("Spectrum"), new SpectrumPanel(context), bottom);
  auto* inspector_panel = new InspectorPanel(context);
  QDockWidget* inspector = add("inspector", QObject::tr("Window inspector"), inspector_panel, bottom);
  add("selection", QObject::tr("Selection"), new Scrolling(make_selection_panel(context)), right);
  add("labels", QObject::tr("Labels"), labels_, bottom);
  add("properties", QObject::tr("Properties"), make_properties_panel(context), right);
  add("timing", QObject::tr("Timing"), make_timing_panel(context), bottom);
  add("files", QObject::tr("Files"), new FilesPanel(context), bottom);
  add("days", QObject::tr("Days"), new DaysPanel(context), bottom);
  add("levels", QObject::tr("Levels"), new LevelsPanel(context), bottom);
  add("hits", QObject::tr("Hits"), new HitsPanel(context), bottom);
  add("tracks", QObject::tr("Tracks"), new Scrolling(make_tracks_panel(context)), right);

  offer_side_by_side(inspector_panel->beside_spectrum(), *spectrum, *inspector);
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

void Docks::offer_side_by_side(QCheckBox& wish, QDockWidget& left, QDockWidget& right) {
  QObject::connect(&wish, &QCheckBox::clicked, &right, [&window = window_, &left, &right](bool beside) {
    const int height_px = right.height();
    left.show();
    if (beside) {
      window.addDockWidget(window.dockWidgetArea(&left), &right, Qt::Horizontal);
      window.resizeDocks({&left, &right}, {1, 1}, Qt::Horizontal);
    } else {
      window.tabifyDockWidget(&left, &right);
    }
    (beside ? left : right).raise();
    window.resizeDocks({&right}, {height_px}, Qt::Vertical);
  });

  // Panels can also be dragged there, or come back there from the last run.
  const auto show_truth = [&wish, &left, &right] {
    wish.setChecked(!left.visibleRegion().isEmpty() && !right.visibleRegion().isEmpty());
  };
  for (const QDockWidget* dock : {&left, &right}) {
    QObject::connect(dock, &QDockWidget::visibilityChanged, &wish, show_truth, Qt::QueuedConnection);
    QObject::connect(dock, &QDockWidget::dockLocationChanged, &wish, show_truth, Qt::QueuedConnection);
  }
}

QByteArray Docks::layout() const { return put_away_ ? *put_away_ : window_.saveState(layout_version); }

void Docks::restore(const QByteArray& layout) {
  window_.restoreState(layout, layout_version);
  // Panels that are newer than the layout would squeeze in beside the tabs.
  const auto is_in_layout = [&](const QDockWidget* dock) {
    QByteArray name;
    QDataStream stream(&name, QIODevice::WriteOnly);
    stream << dock->objectName();
    return layout.isEmpty() || layout.contains(name);
  };
  QDockWidget& tab = named("labels");
  for (QDockWidget* dock : docks_) {
    if (!is_in_layout(dock) && window_.dockWidgetArea(dock) == Qt::BottomDockWidgetArea)
      window_.tabifyDockWidget(&tab, dock);
  }
}

void Docks::put_away(bool away) {
  if (away == put_away_.has_value()) return;
  if (!away) {
    restore(std::exchange(put_away_, std::nullopt).value());
    return;
  }

  put_away_ = layout();
  for (QDockWidget* dock : docks_) dock->hide();
  for (QToolBar* bar : window_.findChildren<QToolBar*>(Qt::FindDirectChildrenOnly)) bar->hide();
}

QDockWidget& Docks::named(const char* name) const {
  return **std::ranges::find_if(docks_, [&](const QDockWidget* dock) { return dock->objectName() == name; });
}

void Docks::bring_forward(const char* name) const {
  named(name).show();
  named(name).raise();
}

LabelTable& Docks::show_labels() {
  bring_forward("labels");
  return labels();
}

bool Docks::is_stale() const {
  return std::ranges::any_of(docks_, [](const QDockWidget* dock) {
    const auto* area = qobject_cast<const QScrollArea*>(dock->widget());
    const auto* panel = dynamic_cast<const Panel*>(area != nullptr ? area->widget() : dock->widget());
    return panel != nullptr && panel->is_stale();
  });
}

}  // namespace hopscope
