#include "ui/canvas/screen_overlays.hpp"

#include "engine/dsp/format.hpp"
#include "ui/figure/hit_marks.hpp"

namespace hopscope {
namespace {

/// The cursor, the playhead, and the box of a zoom that is being dragged.
class MarkOverlay final : public Overlay {
 public:
  explicit MarkOverlay(const CanvasModels& models) : models_(models) {}

  void paint(Ink& ink, const RowView& view) const override {
    const ViewState& state = models_.state();
    const Marks& marks = models_.marks.marks();
    if (is_apart(view)) return;
    if (!state.selection && state.cursor.seconds > 0)
      paint_time_line(ink, view, state.cursor.seconds, view.line_colour(170));
    if (marks.waveform_pointer_s) paint_time_line(ink, view, *marks.waveform_pointer_s, view.line_colour(70));
    if (marks.boundary_s) paint_time_line(ink, view, *marks.boundary_s, view.line_colour(255));
    const bool is_current_tier = view.row.kind == Row::Kind::tier && view.row.tier == models_.tiers.current();
    if (is_current_tier)
      ink.painter().fillRect(QRect(view.row.rect.topLeft(), QSize(view.style.px(3), view.row.rect.height())),
                             view.style.ink);
    if (marks.zoom_box) ink.outline(view.rect_of(*marks.zoom_box), view.row.rect, mark_colour);
    if (marks.playhead_s)
      paint_time_line(ink, view, *marks.playhead_s, view.row.is_picture() ? mark_colour : view.style.ink);
  }

 private:
  const CanvasModels& models_;
};

/// A search's hits, as bars under them that leave the labels' boxes to the labels.
class HitOverlay final : public Overlay {
 public:
  explicit HitOverlay(const CanvasModels& models) : models_(models) {}

  void paint(Ink& ink, const RowView& view) const override {
    if (!view.row.is_picture() || view.pane.input->recording != models_.state().side().recording()) return;
    const Viewport& shown = view.viewport();
    const QRect& row = view.row.rect;
    const int thickness = view.style.px(3);
    std::vector<QRect> bars;
    for_marks(models_.marks.hits(), shown.start_s, shown.end_s, 2 * shown.duration_s() / row.width(),
              [&](const Box& box) {
                const QRect rect = view.rect_of(box).toRect();
                const int top = std::clamp(rect.bottom() + thickness, row.top(), row.bottom() + 1 - thickness);
                bars.emplace_back(rect.left(), top, std::max(rect.width(), view.style.px(2)), thickness);
              });
    ink.fill_edged(std::move(bars), row, hit_colour);
  }

 private:
  const CanvasModels& models_;
};

class BadgeOverlay final : public Overlay {
 public:
  explicit BadgeOverlay(const PictureModel& pictures) : pictures_(pictures) {}

  void paint(Ink& ink, const RowView& view) const override {
    const QString text = badge_text();
    if (text.isEmpty() || !view.row.is_picture()) return;
    const QRectF rect = view.row.rect;
    ink.chip(text, rect.topLeft() + QPointF(1, 1) * view.style.px(4), rect, QColor(0xFFD479));
  }

 private:
  QString badge_text() const {
    using Freshness = PictureModel::Freshness;
    if (pictures_.freshness() == Freshness::cancelled) return QObject::tr("Cancelled: not the exact picture");
    if (pictures_.freshness() == Freshness::failed)
      return QObject::tr("Out of date: these settings could not be shown");
    const bool shows_preview = !pictures_.pictures().empty() && pictures_.pictures().front().request.preview;
    return shows_preview ? QObject::tr("Preview") : QString();
  }

  const PictureModel& pictures_;
};

}  // namespace

Overlays screen_overlays(const CanvasModels& models) {
  Overlays overlays = figure_overlays();
  overlays.push_back(std::make_unique<HitOverlay>(models));
  overlays.push_back(make_selection_overlay(models.workspace));
  overlays.push_back(std::make_unique<MarkOverlay>(models));
  overlays.push_back(make_pointer_overlay(models.readings, models.marks));
  overlays.push_back(make_window_shape_overlay(models));
  overlays.push_back(std::make_unique<BadgeOverlay>(models.pictures));
  return overlays;
}

void paint_time_line(Ink& ink, const RowView& view, double seconds, const QColor& colour) {
  const RowMap map = view.map();
  const double x = std::floor(map.x_of(seconds));
  if (x < map.rect.left() || x >= map.rect.right()) return;
  ink.painter().fillRect(QRectF(x, map.rect.top(), view.style.hairline(), map.rect.height()), colour);
}

void paint_grips(QPainter& painter, const Painting& painting) {
  const Style& style = painting.style;
  for (const QRect& waveforms : painting.layout.waveform_spans()) {
    painter.fillRect(waveforms.center().x() - style.px(16), waveforms.bottom() + style.px(4), style.px(32), style.px(2),
                     style.faint_ink);
  }
}

QRect sign_of_more(const Scene& scene, const FigureLayout& layout, const Style& style) {
  const Pane& pane = scene.panes.front();
  // It tells of what the first look has left out, and that leaves IQ whole.
  if (pane.own || pane.frequencies().is_complex || scene.view.high_hz >= pane.frequencies().highest_hz) return {};
  return {0, style.px(2), layout.span().left() - style.px(4), style.px(16)};
}

void paint_sign_of_more(QPainter& painter, const Painting& painting) {
  const QRect rect = sign_of_more(painting.scene, painting.layout, painting.style);
  if (rect.isEmpty()) return;
  const double highest_hz = painting.scene.panes.front().frequencies().highest_hz;
  Ink(painter, painting.style)
      .text(QString::fromStdString("▴" + format_bandwidth(highest_hz)), rect, Qt::AlignRight, painting.style.accent);
}

void paint_histogram(QPainter& painter, const Painting& painting, DbRange range, const LevelHistogram& levels) {
  if (painting.scene.shows_indices(painting.scene.panes.front())) return;
  const QRect& area = painting.layout.histogram;
  const Style& style = painting.style;
  const int first = std::max(1, LevelHistogram::bin_of(static_cast<float>(range.low)));  // Bin 0 holds the silence.
  const int last = std::max(first, LevelHistogram::bin_of(static_cast<float>(range.high)));
  const double most = *std::max_element(levels.counts.begin() + first, levels.counts.begin() + last + 1);
  const auto y_of = [&](int bin) {
    const double below_top = (range.high - bin - floor_db) / (range.high - range.low);
    return area.top() + qRound(area.height() * std::clamp(below_top, 0.0, 1.0));
  };

  QColor fill = style.faint_ink;
  fill.setAlpha(110);
  for (int bin = first; bin <= last && most > 0; ++bin) {
    // The root keeps the few loud pixels visible beside the many quiet ones.
    const int length = static_cast<int>(std::ceil(area.width() * std::sqrt(levels.counts.at(bin) / most)));
    painter.fillRect(area.right() + 1 - length, y_of(bin + 1), length, y_of(bin) - y_of(bin + 1), fill);
  }

  const QRect& bar = painting.layout.colour_bar;
  const int handle = style.px(3);
  for (const int y : {bar.top() - handle, bar.bottom() + 1}) {
    painter.fillRect(bar.left() - handle, y, bar.width() + 2 * handle, handle, style.ink);
  }
}

}  // namespace hopscope
