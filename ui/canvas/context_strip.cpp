#include "ui/canvas/context_strip.hpp"

#include <QMouseEvent>

namespace hopscope {
namespace {

constexpr int gap = 8;
constexpr int overview_height = 26;
constexpr int waveform_height = 72;

/// Scaled to the largest value in view, which the waveform lane states.
float paint_trace(QPainter& painter, const QRect& rect, const std::vector<Extremes>& pixels, const QColor& colour) {
  float largest = 1e-9F;
  for (const Extremes pixel : pixels) {
    if (pixel.low <= pixel.high) largest = std::max({largest, -pixel.low, pixel.high});
  }
  const auto y_of = [&](float value) {
    return rect.top() + 1 + qRound((1 - value / largest) / 2 * static_cast<float>(rect.height() - 3));
  };
  for (int x = 0; x < std::ssize(pixels); ++x) {
    if (pixels[x].low <= pixels[x].high)
      painter.fillRect(rect.left() + x, y_of(pixels[x].high), 1, y_of(pixels[x].low) - y_of(pixels[x].high) + 1,
                       colour);
  }
  return largest;
}

}  // namespace

ContextStrip::ContextStrip(Workspace& workspace, Canvas& canvas, QWidget* parent)
    : QWidget(parent), workspace_(workspace), canvas_(canvas) {
  setAccessibleName(tr("Overview and waveform"));
  setToolTip(tr("Drag the box to move the view, or its ends to zoom"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&canvas, &Canvas::laid_out, this, &ContextStrip::refresh);
  show_overview(true);
}

void ContextStrip::show_overview(bool shown) {
  overview_ = shown;
  show_waveform(waveform_);
}

void ContextStrip::show_waveform(bool shown) {
  waveform_ = shown;
  setFixedHeight((overview_ ? gap + overview_height : 0) + (waveform_ ? gap + waveform_height : 0));
  refresh();
}

void ContextStrip::set_theme(Theme theme) {
  theme_ = theme;
  traces_image_ = {};
  update();
}

QRect ContextStrip::overview_rect() const {
  const auto& panes = canvas_.figure_layout().panes;
  if (!overview_ || panes.empty()) return {};
  const int right = panes[canvas_.scene().columns - 1].right();
  return {panes.front().left(), style().px(gap), right + 1 - panes.front().left(), style().px(overview_height)};
}

void ContextStrip::refresh() {
  update();
  std::vector<TraceRequest> requests;
  const auto& panes = canvas_.figure_layout().panes;
  const Box limits = workspace_.limits();
  if (overview_ && !panes.empty())
    requests.push_back({workspace_.signal(), limits.start_s, limits.end_s, overview_rect()});
  for (int column = 0; waveform_ && !panes.empty() && column < canvas_.scene().columns; ++column) {
    const Pane& pane = canvas_.scene().panes[column];
    const bool is_active = pane.input == workspace_.side().input;
    requests.push_back({is_active ? workspace_.signal() : Signal::of(pane.input->recording, pane.lanes.front()),
                        workspace_.view().start_s,
                        workspace_.view().end_s,
                        {panes[column].left(), style().px(overview_ ? 2 * gap + overview_height : gap),
                         panes[column].width(), style().px(waveform_height)}});
  }
  if (requests == requests_) return;
  requests_ = requests;
  const auto work = [this, requests, traces = traces_](const std::stop_token& stop) {
    const auto same_source = [](const Signal& a, const Signal& b) {
      return a.recording == b.recording && a.channel == b.channel;
    };
    std::erase_if(envelopes_, [&](const auto& entry) {
      return std::none_of(requests.begin(), requests.end(),
                          [&](const TraceRequest& request) { return same_source(request.signal, entry.first); });
    });
    std::vector<Trace> result;
    for (const auto& request : requests) {
      const auto known =
          std::find_if(traces.begin(), traces.end(), [&](const Trace& trace) { return trace.request == request; });
      auto entry = std::find_if(envelopes_.begin(), envelopes_.end(),
                                [&](const auto& other) { return same_source(request.signal, other.first); });
      if (entry == envelopes_.end()) entry = envelopes_.insert(entry, {request.signal, {}});
      result.push_back(known != traces.end()
                           ? *known
                           : Trace{request, entry->second.pixels(request.signal, request.start_s, request.end_s,
                                                                 request.rect.width(), stop)});
    }
    return result;
  };
  task_.run(work, [this](const std::vector<Trace>& traces) {
    traces_ = traces;
    traces_image_ = {};
    update();
  });
}

void ContextStrip::paintEvent(QPaintEvent* /*event*/) {
  const Style look = style();
  const QSize pixels = size() * look.scale + QSize(1, 1);
  if (traces_image_.size() != pixels) {
    traces_image_ = QImage(pixels, QImage::Format_RGB32);
    traces_image_.fill(look.paper);
    QPainter painter(&traces_image_);
    painter.setFont(look.font(11));
    painter.setPen(look.faint_ink);
    for (const Trace& trace : traces_) {
      const QRect& rect = trace.request.rect;
      const bool is_overview = rect.height() == look.px(overview_height);
      painter.fillRect(rect, QColor(128, 136, 150, 26));
      const float largest = paint_trace(painter, rect, trace.pixels, is_overview ? look.faint_ink : look.accent);
      if (is_overview || rect.left() > traces_.front().request.rect.left()) continue;
      painter.drawText(QRect(0, rect.top(), rect.left() - look.px(9), rect.height()), Qt::AlignRight | Qt::AlignVCenter,
                       "±" + QString::number(largest < 1e-8 ? 0 : largest, 'g', 2));
    }
  }
  QPainter painter(this);
  painter.scale(1 / look.scale, 1 / look.scale);
  painter.drawImage(0, 0, traces_image_);
  if (overview_rect().isEmpty()) return;
  const LaneMap map = overview_map();
  const double left =
      std::floor(std::clamp(map.x_of(workspace_.view().start_s), map.rect.left(), map.rect.right() - 2));
  const QRectF box(left + 0.5, map.rect.top() + 0.5,
                   std::max(2.0, std::floor(std::min(map.x_of(workspace_.view().end_s), map.rect.right())) - left - 1),
                   map.rect.height() - 1);
  QColor tint = look.accent;
  tint.setAlpha(box.width() < map.rect.width() - 2 ? 50 : 0);
  painter.setBrush(tint);
  tint.setAlpha(tint.alpha() > 0 ? 255 : 70);
  painter.setPen(QPen(tint, look.px(1)));
  painter.drawRect(box);
}

void ContextStrip::mousePressEvent(QMouseEvent* event) {
  const QPointF position = event->position() * devicePixelRatioF();
  const double reach = style().px(4);
  dragged_edges_ = {};
  if (overview_rect().isEmpty() || position.y() > overview_rect().bottom() + reach) return;
  const LaneMap map = overview_map();
  const Viewport& view = workspace_.view();
  const double left = map.x_of(view.start_s);
  const double right = map.x_of(view.end_s);
  dragged_edges_ = Qt::LeftEdge | Qt::RightEdge;
  if (right - left > 4 * reach && std::abs(position.x() - left) <= reach) dragged_edges_ = Qt::LeftEdge;
  if (right - left > 4 * reach && std::abs(position.x() - right) <= reach) dragged_edges_ = Qt::RightEdge;
  const bool on_box = position.x() >= left - reach && position.x() <= right + reach;
  grab_offset_s_ = on_box ? map.time_at(position.x()) - view.start_s : view.duration_s() / 2;
  if (!on_box) mouseMoveEvent(event);
}

void ContextStrip::mouseMoveEvent(QMouseEvent* event) {
  if (dragged_edges_ == Qt::Edges() || overview_rect().isEmpty()) return;
  const Viewport view = workspace_.view();
  const Box limits = workspace_.limits();
  const double seconds = overview_map().time_at(event->position().x() * devicePixelRatioF());
  const double at = view.fraction_of_time(std::clamp(seconds, limits.start_s, limits.end_s));
  if (dragged_edges_ == Qt::LeftEdge) return workspace_.set_view(view.time_part(std::min(at, 0.9), 1, limits));
  if (dragged_edges_ == Qt::RightEdge) return workspace_.set_view(view.time_part(0, std::max(at, 0.1), limits));
  canvas_.pan_pixels(view.fraction_of_time(seconds - grab_offset_s_) * canvas_.figure_layout().panes.front().width(),
                     0);
}

}  // namespace hopscope
