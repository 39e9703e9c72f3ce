#include "ui/canvas/gestures.hpp"

#include "ui/canvas/screen_overlays.hpp"

namespace hopscope {
namespace {

// In logical pixels.
constexpr double least_drag = 3;
constexpr double bar_reach = 10;
constexpr double snap_reach = 7;

constexpr double zoom_per_notch = 1.3;
constexpr double pan_share_per_notch = 0.1;
constexpr double wheel_angle_per_notch = 120;

Qt::CursorShape shape_for(Qt::Edges edges) {
  if (edges == all_edges) return Qt::SizeAllCursor;
  if (!edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge)) return Qt::SizeVerCursor;
  if (!edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge)) return Qt::SizeHorCursor;
  return edges.testFlag(Qt::LeftEdge) == edges.testFlag(Qt::TopEdge) ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
}

double distance_to(const QRectF& rect, QPointF position) {
  const QPointF nearest(std::clamp(position.x(), rect.left(), rect.right()),
                        std::clamp(position.y(), rect.top(), rect.bottom()));
  return (position - nearest).manhattanLength();
}

}  // namespace

Gestures::Gestures(Canvas& canvas, CanvasModels& models) : QObject(&canvas), canvas_(canvas), models_(models) {
  canvas.installEventFilter(this);
  connect(&models.pictures, &PictureModel::laid_out, this, &Gestures::read_at_pointer);
  // A key can take away the row that a drag is on.
  models.workspace.on_change(Aspect::recording | Aspect::arrangement, this, [this] { break_off_drag(); });
}

bool Gestures::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Leave) {
    pointer_.reset();
    read_at_pointer();
  }
  if (!event->isSinglePointEvent() || layout().empty()) return false;

  const QPointF position = static_cast<QSinglePointEvent*>(event)->position() * canvas_.devicePixelRatioF();
  switch (event->type()) {
    case QEvent::MouseButtonPress: press(*static_cast<QMouseEvent*>(event), position); return true;
    case QEvent::MouseMove: move(position); return true;
    case QEvent::MouseButtonRelease: release(position); return true;
    case QEvent::MouseButtonDblClick: double_click(*static_cast<QMouseEvent*>(event), position); return true;
    case QEvent::Wheel: wheel(*static_cast<QWheelEvent*>(event), position); return true;
    case QEvent::NativeGesture: {
      const auto* gesture = static_cast<QNativeGestureEvent*>(event);
      if (gesture->gestureType() == Qt::ZoomNativeGesture) zoom(position, std::exp(-gesture->value()), Qt::Horizontal);
      return true;
    }
    default: return false;
  }
}

Qt::Edges Gestures::bar_ends_at(QPointF position) const {
  const Scene& scene = models_.pictures.scene();
  if (!scene.panes.empty() && scene.shows_indices(scene.panes.front())) return {};  // Their scale is fixed.
  const double reach = bar_reach * canvas_.devicePixelRatioF();
  const QRectF bar = layout().colour_bar | layout().histogram;
  if (!bar.adjusted(0, -reach, 3 * reach, reach).contains(position)) return {};  // Its numbers count as part of it.

  const double thirds = 3 * (position.y() - bar.top()) / bar.height();
  Qt::Edges ends;
  ends.setFlag(Qt::TopEdge, thirds < 2);
  ends.setFlag(Qt::BottomEdge, thirds > 1);
  return ends;
}

std::optional<double> Gestures::boundary_at(QPointF position) const {
  const auto index = layout().row_at(position);
  if (!index || layout().rows[*index].kind != Row::Kind::tier) return std::nullopt;
  const RowView view = RowView::of(models_.pictures.scene(), layout().rows[*index], models_.pictures.style());
  const double seconds = view.map().time_at(position.x());
  return models_.tiers.boundary_near(view.row.tier, seconds,
                                     view.map().time_at(position.x() + view.grip_px()) - seconds);
}

bool Gestures::is_on_sign_of_more(QPointF position) const {
  return QRectF(sign_of_more(models_.pictures.scene(), layout(), models_.pictures.style())).contains(position);
}

bool Gestures::is_under_waveform(QPointF position) const {
  return std::ranges::any_of(layout().waveform_spans(), [&](const QRectF& rect) {
    return QRectF(rect.bottomLeft(), QSizeF(rect.width(), models_.pictures.style().px(8))).contains(position);
  });
}

/// With ranges of its own, a side also has the axes and the colour bar around it: half of the canvas.
void Gestures::activate_side_at(QPointF position) {
  const ViewState& state = models_.state();
  const auto row = layout().row_at(position);
  if (state.other_ranges) {
    models_.workspace.change(activate_side, 2 * position.x() < models_.pictures.canvas_size().width() ? 0 : 1);
  } else if (row && state.comparison == Comparison::beside) {
    models_.workspace.change(activate_side, int{layout().rows[*row].pane});
  }
}

Qt::Edges Gestures::selection_edges_at(QPointF position) const {
  const std::vector<Hit> hits = canvas_.hits_at(position);
  return hits.empty() ? Qt::Edges() : hits.front().edges;
}

std::optional<LabelId> Gestures::label_at(QPointF position) const {
  for (const Hit& hit : canvas_.hits_at(position)) {
    if (hit.label) return hit.label;
  }
  return std::nullopt;
}

void Gestures::press(const QMouseEvent& event, QPointF position) {
  break_off_drag();
  canvas_.setFocus();
  const bool is_left = event.button() == Qt::LeftButton;
  if (is_left || models_.state().other_ranges) activate_side_at(position);
  if (layout().row_at(position) && event.button() == Qt::RightButton)
    Q_EMIT menu_requested(event.globalPosition().toPoint());

  pressed_at_ = position;
  has_moved_ = false;
  may_click_ = is_left && !event.modifiers().testFlag(Qt::ShiftModifier);
  drag_ = drag_for(event, position);
}

std::unique_ptr<Drag> Gestures::drag_for(const QMouseEvent& event, QPointF position) {
  if (event.button() == Qt::MiddleButton) return start_panning(models_, position);
  if (event.button() != Qt::LeftButton) return nullptr;

  const auto index = layout().row_at(position);
  if (!index) {
    if (is_under_waveform(position)) return start_resizing_waveform(models_, position);
    const Qt::Edges ends = bar_ends_at(position);
    return ends != Qt::Edges() ? start_setting_contrast(models_, position, ends) : start_panning(models_, position);
  }

  const PlacedRow& row = layout().rows[*index];
  if (event.modifiers().testFlag(Qt::ShiftModifier)) return start_zooming(models_, row, position);
  if (row.kind == Row::Kind::tier) {
    const PlacedRow own = row;  // The layout is made anew below.
    models_.tiers.set_current(own.tier);
    const auto boundary_s = boundary_at(position);
    return boundary_s ? start_moving_boundary(models_, own, position, *boundary_s)
                      : start_selecting(models_, own, position);
  }
  const Qt::Edges edges = canvas_.card_action_at(position) ? Qt::Edges() : selection_edges_at(position);
  return edges != Qt::Edges() ? start_adjusting(models_, row, position, edges)
                              : start_selecting(models_, row, position);
}

void Gestures::move(QPointF position) {
  pointer_ = position;
  read_at_pointer();
  if (!drag_) return show_cursor_shape(position);

  has_moved_ = has_moved_ || (position - pressed_at_).manhattanLength() >= least_drag * canvas_.devicePixelRatioF();
  if (has_moved_) drag_->move_to(position);
}

void Gestures::release(QPointF position) {
  const std::unique_ptr<Drag> drag = std::move(drag_);
  if (!drag) return;
  if (has_moved_) return drag->finish(position);
  if (may_click_) click(position);
}

void Gestures::break_off_drag() {
  const std::unique_ptr<Drag> drag = std::move(drag_);
  if (drag && has_moved_) drag->break_off();
}

void Gestures::click(QPointF position) {
  if (const auto action = canvas_.card_action_at(position)) {
    if (*action != nullptr) (*action)->trigger();
    return;
  }
  if (is_on_sign_of_more(position)) {
    Viewport view = models_.state().view;
    view.high_hz = models_.state().limits().high_hz;
    return models_.navigator.set_view(view, Navigator::Move::jump);
  }
  const auto index = layout().row_at(position);
  if (!index) return;
  const PlacedRow row = layout().rows[*index];

  if (!models_.state().sweep.empty()) {
    models_.workspace.change([cell = models_.pictures.scene().panes[row.pane].analysis](ViewState& state) {
      state.sweep.clear();
      state.side().analysis = cell;
    });
    return;
  }
  if (const auto label = label_at(position)) return models_.labelling.choose(*label);

  const RowMap map{row.rect, models_.state().view};
  if (row.kind == Row::Kind::tier)
    return models_.tiers.select_at(boundary_at(position).value_or(map.time_at(position.x())) +
                                   0.25 / models_.state().rate_hz());
  Cursor cursor{.seconds = map.time_at(position.x())};
  if (row.is_picture()) cursor.hz = map.frequency_at(position.y());
  models_.workspace.change(place_cursor, cursor);
}

void Gestures::double_click(const QMouseEvent& event, QPointF position) {
  if (bar_ends_at(position) != Qt::Edges()) {
    models_.workspace.change([](ViewState& state) { state.appearance.db.reset(); });
  } else if (const auto chosen = models_.state().chosen_label(); chosen && label_at(position) == chosen) {
    Q_EMIT rename_requested();
  } else {
    press(event, position);
  }
}

void Gestures::show_cursor_shape(QPointF position) {
  if (const auto action = canvas_.card_action_at(position))
    return canvas_.setCursor(*action != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
  if (is_on_sign_of_more(position)) {
    canvas_.setToolTip(tr("The recording reaches this high. Click, or press F, to see all of it."));
    return canvas_.setCursor(Qt::PointingHandCursor);
  }

  const bool is_on_row = layout().row_at(position).has_value();
  if (!is_on_row && is_under_waveform(position)) return canvas_.setCursor(Qt::SplitVCursor);
  if (boundary_at(position)) return canvas_.setCursor(Qt::SplitHCursor);
  const Qt::Edges edges = is_on_row ? selection_edges_at(position) : bar_ends_at(position);
  const Qt::CursorShape plain_shape = is_on_row ? Qt::CrossCursor : Qt::ArrowCursor;
  canvas_.setCursor(edges != Qt::Edges() ? shape_for(edges) : plain_shape);

  const bool is_on_bar = !is_on_row && edges != Qt::Edges();
  canvas_.setToolTip(is_on_bar ? tr("Drag an end to set the contrast. Double-click for automatic contrast.")
                               : QString());
}

void Gestures::wheel(const QWheelEvent& event, QPointF position) {
  if (models_.state().other_ranges) activate_side_at(position);
  if (layout().empty()) return;
  const Scene& scene = models_.pictures.scene();
  const int axis_x = layout().panes.at(scene.has_own_ranges() ? scene.active_pane : 0).left();

  // With Alt held, some platforms report the wheel as a horizontal one.
  const QPoint angle = event.angleDelta();
  const bool is_sideways = std::abs(angle.x()) > std::abs(angle.y());
  const double notches = (is_sideways ? angle.x() : angle.y()) / wheel_angle_per_notch;
  const bool on_frequency = event.modifiers().testFlag(Qt::AltModifier) || position.x() < axis_x;
  const bool pans = event.modifiers().testFlag(Qt::ShiftModifier) || (is_sideways && !on_frequency);
  if (!pans) return zoom(position, std::pow(zoom_per_notch, -notches), on_frequency ? Qt::Vertical : Qt::Horizontal);

  const QSizeF step = QSizeF(models_.pictures.picture_size()) * (pan_share_per_notch * notches);
  if (on_frequency) {
    models_.navigator.pan_pixels(0, step.height());
  } else {
    models_.navigator.pan_pixels(-step.width(), 0);
  }
}

/// About the point of the nearest picture that is nearest to the pointer.
void Gestures::zoom(QPointF position, double factor, Qt::Orientation axis) {
  const auto distance = [&](const PlacedRow& row) { return distance_to(row.rect, position); };
  const QRectF rect = std::ranges::min(layout().rows_of(Row::Kind::picture), {}, distance).rect;
  const double at = axis == Qt::Horizontal ? (position.x() - rect.left()) / rect.width()
                                           : (rect.bottom() - position.y()) / rect.height();
  models_.navigator.zoom(axis, std::clamp(at, 0.0, 1.0), factor);
}

void Gestures::read_at_pointer() {
  const bool is_on_picture = pointer_ && (drag_ || !canvas_.card_action_at(*pointer_));
  const auto index = is_on_picture ? layout().row_at(*pointer_) : std::nullopt;
  const PictureModel& pictures = models_.pictures;
  const bool is_on_waveform = index && !layout().rows[*index].is_picture();
  if (!is_on_waveform && models_.marks.marks().waveform_pointer_s)
    models_.marks.set(&Marks::waveform_pointer_s, std::nullopt);
  if (!index) return models_.readings.point_at(std::nullopt);

  const RowView view = RowView::of(pictures.scene(), layout().rows[*index], pictures.style());
  if (is_on_waveform) {
    models_.marks.set(&Marks::waveform_pointer_s, view.map().time_at(pointer_->x()));
    return models_.readings.point_at(std::nullopt);
  }

  const RowMap map = view.map();
  const QPointF middle = *pointer_ + QPointF(0.5, 0.5);
  const double reach = snap_reach * view.style.scale;
  models_.readings.point_at(Spot{.signal = Signal::of(view.pane.input->recording, view.row.channel),
                                 .analysis = view.pane.analysis,
                                 .seconds = map.time_at(middle.x()),
                                 .hz = std::max(0.0, map.frequency_at(middle.y())),
                                 .reach_low_hz = map.frequency_at(middle.y() + reach),
                                 .reach_high_hz = map.frequency_at(middle.y() - reach),
                                 .pane = view.row.pane,
                                 .minus = view.pane.subtrahend(view.row.channel),
                                 .calibration = view.pane.level_scale().calibration});
}

}  // namespace hopscope
