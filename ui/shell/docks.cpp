#include "ui/shell/docks.hpp"

#include <QDataStream>
#include <QEvent>
#include <QScrollArea>
#include <QToolBar>

#include <QIODevice>
#include <QLayout>
#include <algorithm>
#include <utility>

#include "ui/widgets/panel.hpp"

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

void Docks::add(const Place& place, QWidget* panel) {
  auto* dock = new QDockWidget(place.title, &window_);
  dock->setObjectName(place.name);
  dock->setWidget(place.area == Area::right_scrolling ? new Scrolling(panel) : panel);
  dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);

  const auto position = std::ranges::upper_bound(places_, place.number, {}, &Place::number) - places_.begin();
  places_.insert(places_.begin() + position, place);
  docks_.insert(docks_.begin() + position, dock);
}

void Docks::arrange() {
  window_.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  QDockWidget* first_tab = nullptr;
  for (std::size_t index = 0; index < docks_.size(); ++index) {
    const bool is_tab = places_[index].area == Area::bottom;
    window_.addDockWidget(is_tab ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea, docks_[index]);
    if (is_tab && first_tab != nullptr) window_.tabifyDockWidget(first_tab, docks_[index]);
    if (is_tab && first_tab == nullptr) first_tab = docks_[index];
  }
  for (std::size_t index = 0; index < docks_.size(); ++index)
    docks_[index]->setVisible(places_[index].is_open_at_first);
  for (std::size_t index = 0; index < docks_.size(); ++index) {
    QDockWidget* const dock = docks_[index];
    if (!places_[index].is_open_at_first) continue;
    if (places_[index].area == Area::bottom) {
      window_.resizeDocks({dock}, {bottom_height_px}, Qt::Vertical);
    } else {
      window_.resizeDocks({dock}, {dock->widget()->minimumWidth()}, Qt::Horizontal);
    }
  }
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

bool Docks::is_stale() const {
  return std::ranges::any_of(docks_, [](const QDockWidget* dock) {
    const auto* area = qobject_cast<const QScrollArea*>(dock->widget());
    const auto* panel = dynamic_cast<const Panel*>(area != nullptr ? area->widget() : dock->widget());
    return panel != nullptr && panel->is_stale();
  });
}

}  // namespace hopscope
