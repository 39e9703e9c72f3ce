#include "ui/canvas/gestures.hpp"

namespace hopscope {
namespace {

constexpr double grip = 5;  ///< In logical pixels.
constexpr double zoom_per_notch = 1.3;
constexpr Qt::Edges whole = Qt::LeftEdge | Qt::RightEdge | Qt::TopEdge | Qt::BottomEdge;

Qt::CursorShape shape_for(Qt::Edges edges) {
  if (edges == whole) return Qt::SizeAllCursor;
  const bool across = edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge);
  const bool down = edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge);
  if (across && down)
    return edges.testFlag(Qt::LeftEdge) == edges.testFlag(Qt::TopEdge) ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
  return across ? Qt::SizeHorCursor : Qt::SizeVerCursor;
}

Box ordered(Box box, const Box& limits) {
  const auto [start_s, end_s] = std::minmax(box.start_s, box.end_s);
  const auto [low_hz, high_hz] = std::minmax(box.low_hz, box.high_hz);
  return {std::clamp(start_s, limits.start_s, limits.end_s), std::clamp(end_s, limits.start_s, limits.end_s),
          std::clamp(low_hz, 0.0, limits.high_hz), std::clamp(high_hz, 0.0, limits.high_hz)};
}

}  // namespace

Gestures::Gestures(Canvas& canvas, Workspace& workspace, LabelStore& labels)
    : canvas_(canvas), workspace_(workspace), labels_(labels) {
  canvas.installEventFilter(this);
}

bool Gestures::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Leave) canvas_.set_pointer(std::nullopt);
  if (!event->isSinglePointEvent() || canvas_.figure_layout().lanes.empty()) return false;
  if (lane_ >= std::ssize(canvas_.figure_layout().lanes)) drag_ = Drag::none;  // A key changed the layout in mid-drag.
  const QPointF position = static_cast<QSinglePointEvent*>(event)->position() * canvas_.devicePixelRatioF();
  switch (event->type()) {
    case QEvent::MouseButtonPress: press(*static_cast<QMouseEvent*>(event), position); return true;
    case QEvent::MouseMove: move(position); return true;
    case QEvent::MouseButtonRelease: release(position); return true;
    case QEvent::Wheel: wheel(*static_cast<QWheelEvent*>(event), position); return true;
    case QEvent::MouseButtonDblClick:
      if (bar_ends_at(position) != Qt::Edges()) {
        workspace_.edit_appearance([](Appearance& look) { look.db.reset(); });
      } else if (labels_.current() >= 0) {
        Q_EMIT rename_requested();
      } else {
        press(*static_cast<QMouseEvent*>(event), position);
      }
      return true;
    case QEvent::NativeGesture: {
      const auto* gesture = static_cast<QNativeGestureEvent*>(event);
      if (gesture->gestureType() == Qt::ZoomNativeGesture) zoom(position, std::exp(-gesture->value()), Qt::Horizontal);
      return true;
    }
    default: return false;
  }
}

Qt::Edges Gestures::edges_at(QPointF position, int lane, const Box& box) const {
  const QRectF rect = canvas_.map_of(lane).rect_of(box);
  const double reach = grip * canvas_.devicePixelRatioF();
  if (!rect.adjusted(-reach, -reach, reach, reach).contains(position)) return {};
  if (box.duration_s() == 0) return whole;
  Qt::Edges edges;
  const bool left = position.x() < rect.center().x();
  const bool top = position.y() < rect.center().y();
  if (std::abs(position.x() - (left ? rect.left() : rect.right())) <= reach)
    edges |= left ? Qt::LeftEdge : Qt::RightEdge;
  if (std::abs(position.y() - (top ? rect.top() : rect.bottom())) <= reach) edges |= top ? Qt::TopEdge : Qt::BottomEdge;
  return edges == Qt::Edges() ? whole : edges;
}

/// The smallest label there, so that one inside another can be reached.
int Gestures::label_at(QPointF position, int lane) const {
  const auto& place = canvas_.figure_layout().lanes[lane];
  const Pane& pane = canvas_.scene().panes[place.pane];
  int best = -1;
  double least_area = 1e300;
  for (int index = 0; pane.labels && index < std::ssize(pane.labels->labels); ++index) {
    const Label& label = pane.labels->labels[index];
    const Box box = label.box(pane.input->recording->rate_hz() / 2.0);
    const double area = box.duration_s() * (box.high_hz - box.low_hz);
    if (area >= least_area || !shows_on(label, pane, place.channel) || edges_at(position, lane, box) == Qt::Edges())
      continue;
    best = index;
    least_area = area;
  }
  return best;
}

Qt::Edges Gestures::bar_ends_at(QPointF position) const {
  const double reach = 2 * grip * canvas_.devicePixelRatioF();
  const QRectF bar = canvas_.figure_layout().colour_bar | canvas_.figure_layout().histogram;
  if (!bar.adjusted(0, -reach, 3 * reach, reach).contains(position)) return {};
  const double fraction = (position.y() - bar.top()) / bar.height();
  return (fraction < 0.67 ? Qt::TopEdge : Qt::Edges()) | (fraction > 0.33 ? Qt::BottomEdge : Qt::Edges());
}

Box Gestures::box_to(QPointF position) const {
  const LaneMap map = canvas_.map_of(lane_);
  const Viewport& view = map.view;
  const Box box = ordered({map.time_at(pressed_at_.x()), map.time_at(position.x()), map.frequency_at(pressed_at_.y()),
                           map.frequency_at(position.y())},
                          {view.start_s, view.end_s, 0, view.high_hz});
  // A flat drag means a stretch of time.
  const bool flat = std::abs(position.y() - pressed_at_.y()) < grip * canvas_.devicePixelRatioF();
  return flat ? Box{box.start_s, box.end_s, view.low_hz, view.high_hz}
              : Box{box.start_s, box.end_s, std::max(box.low_hz, view.low_hz), box.high_hz};
}

void Gestures::press(const QMouseEvent& event, QPointF position) {
  canvas_.setFocus();
  pressed_at_ = last_ = position;
  moved_ = false;
  drag_ = Drag::none;
  lane_ = canvas_.lane_at(position);
  if (event.button() == Qt::MiddleButton) drag_ = Drag::pan;
  if (event.button() != Qt::LeftButton) return;
  if (lane_ < 0) {
    edges_ = bar_ends_at(position);
    range_at_press_ = canvas_.db_range();
    drag_ = edges_ != Qt::Edges() ? Drag::contrast : Drag::pan;
    return;
  }
  if (workspace_.comparison() == Workspace::Comparison::beside)
    workspace_.activate(canvas_.figure_layout().lanes[lane_].pane);
  drag_ = event.modifiers().testFlag(Qt::ShiftModifier) ? Drag::zoom : Drag::select;
  if (const auto& selection = workspace_.selection(); selection && drag_ == Drag::select) {
    edges_ = edges_at(position, lane_, selection->box);
    box_at_press_ = selection->box;
    if (edges_ != Qt::Edges()) drag_ = Drag::adjust;
  }
}

void Gestures::hover(QPointF position) {
  const int lane = canvas_.lane_at(position);
  const auto& selection = workspace_.selection();
  const Qt::Edges edges =
      lane < 0 ? bar_ends_at(position) : (selection ? edges_at(position, lane, selection->box) : Qt::Edges());
  canvas_.setCursor(edges != Qt::Edges() ? shape_for(edges) : (lane < 0 ? Qt::ArrowCursor : Qt::CrossCursor));
  canvas_.setToolTip(lane < 0 && edges != Qt::Edges()
                         ? tr("Drag an end to set the contrast. Double-click for automatic contrast.")
                         : QString());
}

void Gestures::move(QPointF position) {
  canvas_.set_pointer(position);
  if (drag_ == Drag::none) return hover(position);
  moved_ = moved_ || (position - pressed_at_).manhattanLength() >= 3 * canvas_.devicePixelRatioF();
  if (!moved_) return;
  if (drag_ == Drag::pan) {
    const QPoint step = (position - last_).toPoint();
    last_ += step;
    canvas_.pan_pixels(-step.x(), step.y());
  } else if (drag_ == Drag::select) {
    labels_.set_current(-1);
    workspace_.select(Selection{box_to(position), canvas_.figure_layout().lanes[lane_].channel});
  } else if (drag_ == Drag::zoom) {
    canvas_.edit_marks([&](Marks& marks) { marks.zoom_box = box_to(position); });
  } else {
    drag_ == Drag::adjust ? adjust(position) : drag_contrast(position);
  }
}

void Gestures::adjust(QPointF position) {
  if (!workspace_.selection()) return;
  const LaneMap map = canvas_.map_of(lane_);
  const Box limits = workspace_.limits();
  Box box = box_at_press_;
  double shift_s = map.time_at(position.x()) - map.time_at(pressed_at_.x());
  if (edges_ == whole) shift_s = std::max(limits.start_s - box.start_s, std::min(shift_s, limits.end_s - box.end_s));
  const auto shifted = [&](double hz) {
    return map.frequency_at(map.y_of(std::max(hz, 1e-3)) + position.y() - pressed_at_.y());
  };
  const bool keeps_band = edges_ == whole && box.low_hz <= 0 && box.high_hz >= limits.high_hz;
  if (edges_.testFlag(Qt::LeftEdge)) box.start_s += shift_s;
  if (edges_.testFlag(Qt::RightEdge)) box.end_s += shift_s;
  if (edges_.testFlag(Qt::TopEdge) && !keeps_band) box.high_hz = shifted(box.high_hz);
  if (edges_.testFlag(Qt::BottomEdge) && !keeps_band) box.low_hz = shifted(box.low_hz);
  workspace_.select(Selection{ordered(box, limits), workspace_.selection()->channel});
}

void Gestures::drag_contrast(QPointF position) {
  constexpr double least_span_db = 3;
  DbRange range = range_at_press_;
  const double shift_db = std::round((pressed_at_.y() - position.y()) / canvas_.figure_layout().colour_bar.height() *
                                     (range.high - range.low));
  if (edges_.testFlag(Qt::TopEdge)) range.high = std::clamp(range.high + shift_db, floor_db + least_span_db, 200.0);
  if (edges_.testFlag(Qt::BottomEdge))
    range.low = std::clamp<double>(range.low + shift_db, floor_db, range.high - least_span_db);
  range.high = std::max(range.high, range.low + least_span_db);
  workspace_.edit_appearance([&](Appearance& look) { look.db = range; });
}

void Gestures::release(QPointF position) {
  const Drag drag = std::exchange(drag_, Drag::none);
  if (drag == Drag::zoom) {
    canvas_.edit_marks([](Marks& marks) { marks.zoom_box.reset(); });
    if (moved_) workspace_.set_view({box_to(position), workspace_.view().scale}, Workspace::Move::jump);
  }
  if (drag == Drag::adjust && moved_) labels_.commit_selection();
  if (moved_ || (drag != Drag::select && drag != Drag::adjust)) return;
  if (!workspace_.sweep().empty()) {
    const Analysis cell = canvas_.scene().panes[canvas_.figure_layout().lanes[lane_].pane].analysis;
    workspace_.set_sweep({});
    return workspace_.set_analysis(cell);
  }
  if (const int label = label_at(position, lane_); label >= 0) return labels_.set_current(label);
  const LaneMap map = canvas_.map_of(lane_);
  workspace_.select(std::nullopt);
  workspace_.set_cursor(map.time_at(position.x()), map.frequency_at(position.y()));
}

void Gestures::wheel(const QWheelEvent& event, QPointF position) {
  // With Alt held, some platforms report the wheel as a horizontal one.
  const QPoint angle = event.angleDelta();
  const bool sideways = std::abs(angle.x()) > std::abs(angle.y());
  const double notches = (sideways ? angle.x() : angle.y()) / 120.0;
  const QRect& first = canvas_.figure_layout().lanes.front().rect;
  const bool on_frequency = event.modifiers().testFlag(Qt::AltModifier) || position.x() < first.left();
  if (event.modifiers().testFlag(Qt::ShiftModifier) || (sideways && !on_frequency)) {
    on_frequency ? canvas_.pan_pixels(0, notches * first.height() / 10)
                 : canvas_.pan_pixels(-notches * first.width() / 10, 0);
  } else {
    zoom(position, std::pow(zoom_per_notch, -notches), on_frequency ? Qt::Vertical : Qt::Horizontal);
  }
}

void Gestures::zoom(QPointF position, double factor, Qt::Orientation axis) {
  const auto& lanes = canvas_.figure_layout().lanes;
  const auto distance = [&](const FigureLayout::Lane& lane) {
    const QRectF rect = lane.rect;
    return (position - QPointF(std::clamp(position.x(), rect.left(), rect.right()),
                               std::clamp(position.y(), rect.top(), rect.bottom())))
        .manhattanLength();
  };
  const QRectF rect = std::min_element(lanes.begin(), lanes.end(), [&](const auto& a, const auto& b) {
                        return distance(a) < distance(b);
                      })->rect;
  const double at = std::clamp(axis == Qt::Horizontal ? (position.x() - rect.left()) / rect.width()
                                                      : (rect.bottom() - position.y()) / rect.height(),
                               0.0, 1.0);
  const auto part = axis == Qt::Horizontal ? &Viewport::time_part : &Viewport::frequency_part;
  workspace_.set_view((workspace_.view().*part)(at - at * factor, at + (1 - at) * factor, workspace_.limits()));
}

}  // namespace hopscope
