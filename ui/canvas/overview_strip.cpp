#include "ui/canvas/overview_strip.hpp"

#include <QMouseEvent>

#include "engine/scan/stretches.hpp"
#include "ui/figure/hit_marks.hpp"
#include "ui/figure/ink.hpp"

namespace hopscope {
namespace {

// In logical pixels.
constexpr int gap = 7;
constexpr int trace_height = 22;
constexpr int edge_reach = 4;

/// Dragging one end of the box leaves at least this share of the view at each step.
constexpr double least_share_left = 0.1;

}  // namespace

OverviewStrip::OverviewStrip(CanvasModels& models, QWidget* parent) : QWidget(parent), models_(models) {
  setAccessibleName(tr("Overview"));
  setToolTip(tr("Drag the box to move the view, or its ends to zoom"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFixedHeight(gap + trace_height);

  models.workspace.on_change(Aspect::view | Aspect::input, this, [this] { update(); });
  connect(&models.pictures, &PictureModel::restyled, this, qOverload<>(&QWidget::update));
  connect(&models.marks, &MarkModel::hits_changed, this, qOverload<>(&QWidget::update));
  connect(&models.traces, &TraceModel::overview_changed, this, [this] {
    setVisible(models_.traces.shows_overview());
    update();
  });
}

QRect OverviewStrip::trace_rect() const {
  const QRect panes = models_.pictures.layout().span();
  const double ratio = devicePixelRatioF();
  return {panes.left(), qRound(gap * ratio), panes.width(), qRound(trace_height * ratio)};
}

void OverviewStrip::paintEvent(QPaintEvent* /*event*/) {
  const Style& style = models_.pictures.style();
  QPainter painter(this);
  painter.fillRect(rect(), style.paper);
  if (trace_rect().isEmpty()) return;

  painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
  Ink ink(painter, style);
  ink.trace_plate(trace_rect());
  if (const auto& trace = models_.traces.overview()) {
    const float top = trace->largest > 0 ? trace->largest : 1;
    ink.trace(*trace, trace_rect().adjusted(0, 1, 0, -1), map().x_of(trace->request.start_s),
              map().x_of(trace->request.end_s), {-top, top}, style.faint_ink);
  }
  if (const auto recording = models_.state().side().recording(); recording && recording->has_many_files())
    paint_coverage(ink, *recording);
  const RowMap whole = map();
  std::vector<QRect> hits;
  for_marks(models_.marks.hits(), whole.view.start_s, whole.view.end_s, whole.view.duration_s() / whole.rect.width(),
            [&](const Box& box) {
              hits.emplace_back(static_cast<int>(whole.x_of(box.start_s)), trace_rect().top() - style.px(6),
                                style.px(2), style.px(6));
            });
  ink.fill(std::move(hits), style.accent);
  paint_view_box(painter);
}

void OverviewStrip::paint_coverage(Ink& ink, const Recording& recording) const {
  const QRect rect = trace_rect().adjusted(0, trace_rect().height() / 4, 0, -trace_rect().height() / 4);
  const Box limits = models_.state().limits();
  const auto grid =
      PixelGrid::of(limits.start_s * recording.rate_hz(), limits.end_s * recording.rate_hz(), rect.width());
  const Gaps blank(blank_pixels(*recording.gaps(), grid));
  const auto end_px = static_cast<std::int64_t>(std::ceil(static_cast<double>(recording.length()) / grid.samples));

  std::vector<QRect> bars;
  for (const Range run : blank.stretches({0, rect.width()}, std::min<std::int64_t>(end_px, rect.width())))
    bars.emplace_back(rect.left() + static_cast<int>(run.begin), rect.top(), static_cast<int>(run.size()),
                      rect.height());
  QColor colour = ink.style().faint_ink;
  colour.setAlpha(150);
  ink.fill(std::move(bars), colour);
}

void OverviewStrip::paint_view_box(QPainter& painter) const {
  constexpr double least_width = 2;
  const RowMap whole = map();
  const Viewport& view = models_.state().view;
  const double left =
      std::floor(std::max(whole.rect.left(), std::min(whole.x_of(view.start_s), whole.rect.right() - least_width)));
  const double right = std::floor(std::min(whole.x_of(view.end_s), whole.rect.right()));
  const QRectF box(left + 0.5, whole.rect.top() + 0.5, std::max(least_width, right - left - 1),
                   whole.rect.height() - 1);

  // A box around everything says nothing, so it fades.
  const bool is_zoomed = box.width() < whole.rect.width() - least_width;
  const Style& style = models_.pictures.style();
  QColor tint = style.accent;
  tint.setAlpha(is_zoomed ? 50 : 0);
  painter.setBrush(tint);
  tint.setAlpha(is_zoomed ? 255 : 70);
  painter.setPen(QPen(tint, style.px(1)));
  painter.drawRect(box);
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
  dragged_edges_ = {};
  if (trace_rect().isEmpty()) return;
  const double x = event->position().x() * devicePixelRatioF();
  const double reach = models_.pictures.style().px(edge_reach);
  const Viewport& view = models_.state().view;
  const double left = map().x_of(view.start_s);
  const double right = map().x_of(view.end_s);

  dragged_edges_ = Qt::LeftEdge | Qt::RightEdge;
  const bool has_room_for_ends = right - left > 4 * reach;
  if (has_room_for_ends && std::abs(x - left) <= reach) dragged_edges_ = Qt::LeftEdge;
  if (has_room_for_ends && std::abs(x - right) <= reach) dragged_edges_ = Qt::RightEdge;

  // A press beside the box brings its middle there.
  const bool is_on_box = x >= left - reach && x <= right + reach;
  grab_offset_s_ = is_on_box ? map().time_at(x) - view.start_s : view.duration_s() / 2;
  if (!is_on_box) mouseMoveEvent(event);
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event) {
  if (dragged_edges_ == Qt::Edges() || trace_rect().isEmpty()) return;
  const Viewport view = models_.state().view;
  const Box limits = models_.state().limits();
  const double seconds = map().time_at(event->position().x() * devicePixelRatioF());
  const double at = view.fraction_of_time(std::clamp(seconds, limits.start_s, limits.end_s));

  Navigator& navigator = models_.navigator;
  if (dragged_edges_ == Qt::LeftEdge) {
    navigator.set_view(view.time_part(std::min(at, 1 - least_share_left), 1, limits));
  } else if (dragged_edges_ == Qt::RightEdge) {
    navigator.set_view(view.time_part(0, std::max(at, least_share_left), limits));
  } else {
    navigator.pan_pixels(view.fraction_of_time(seconds - grab_offset_s_) * models_.pictures.picture_size().width(), 0);
  }
}

}  // namespace hopscope
