#include "ui/features/tracks/figure/track_painter.hpp"

#include "engine/dsp/format.hpp"
#include "ui/features/tracks/figure/track_plots.hpp"

namespace hopscope {
namespace {

/// What a track with a scale of its own spans, as it is shown. Neither follows the zoom.
std::pair<double, double> scale_of(TrackKind kind, const RowView& view) {
  constexpr double intensity_span_db = 80;
  const TrackSettings& settings = view.scene.appearance.tracks.settings;
  if (kind == TrackKind::pitch) return {settings.pitch_low_hz, view.pane.frequencies().clamp(settings.pitch_high_hz)};
  const double top_db = offset_db_of(view.pane.input->spec.calibration);
  return {top_db - intensity_span_db, top_db};
}

QColor colour_of(TrackKind kind, bool is_on_light) {
  constexpr std::array<QRgb, 4> on_dark{0x45D0FF, 0x8CFF66, 0xFFFFFF, 0x6CFFD6};
  constexpr std::array<QRgb, 4> on_light{0x0047E0, 0xE01010, 0x008A1E, 0xC000C0};
  return {(is_on_light ? on_light : on_dark).at(static_cast<std::size_t>(kind))};
}

QColor colour_of(TrackKind kind, const RowView& view) {
  return view.row.is_picture() ? colour_of(kind, qGray(view.scene.ground()) > 127) : view.style.accent;
}

/// The unbroken parts of a line that lie in the row. An SVG has no clips.
std::vector<QPolygonF> parts_of(const std::vector<TrackPlot::Point>& line, TrackKind kind, const RowView& view) {
  const RowMap map = view.map();
  const bool has_own_scale = kind == TrackKind::pitch || kind == TrackKind::intensity;
  const auto [low, high] = scale_of(kind, view);
  const double offset = kind == TrackKind::intensity ? high : 0;

  std::vector<QPolygonF> parts(1);
  for (const auto [seconds, value] : line) {
    const double y =
        has_own_scale ? map.rect.bottom() - (value + offset - low) / (high - low) * map.rect.height() : map.y_of(value);
    const QPointF point(map.x_of(seconds), y);
    if (!std::isnan(y) && map.rect.contains(point)) {
      parts.back() << point;
    } else if (!parts.back().empty()) {
      parts.emplace_back();
    }
  }
  return parts;
}

void paint_plot(Ink& ink, const RowView& view, const TrackPlot& plot) {
  const TrackKind kind = plot.request.kind;
  const double dot = view.style.px(3);
  std::vector<QRect> dots;
  QList<QLineF> lines;
  for (const auto& line : plot.lines) {
    for (const QPolygonF& part : parts_of(line, kind, view)) {
      const bool is_dotted = kind == TrackKind::formants || kind == TrackKind::peak || part.size() == 1;
      for (qsizetype index = 0; index < part.size(); ++index) {
        if (is_dotted) dots.push_back(QRectF(part[index] - QPointF(dot, dot) / 2, QSizeF(dot, dot)).toRect());
        if (!is_dotted && index > 0) lines << QLineF(part[index - 1], part[index]);
      }
    }
  }

  // Piece by piece, since Qt takes long to outline one line that doubles back so often.
  QPainter& painter = ink.painter();
  painter.setRenderHint(QPainter::Antialiasing);
  const double width = (kind == TrackKind::pitch ? 1.8 : 1.1) * view.style.scale;
  if (view.row.is_picture()) {
    painter.setPen(QPen(QColor(view.scene.ground()), width + 1.6 * view.style.scale));
    painter.drawLines(lines);
  }
  painter.setPen(QPen(colour_of(kind, view), width));
  painter.drawLines(lines);
  painter.setRenderHint(QPainter::Antialiasing, false);
  ink.fill(std::move(dots), colour_of(kind, view));
}

/// Over a picture, a scale's two ends stand in its corners: pitch on the right, intensity on the left.
void name_scale(Ink& ink, const RowView& view, TrackKind kind) {
  const auto [low, high] = scale_of(kind, view);
  const QRectF rect = QRectF(view.row.rect).adjusted(2, 2, -2, -2);
  const double x = kind == TrackKind::pitch ? rect.right() : rect.left();
  for (const auto& [value, y] : {std::pair{high, rect.top()}, {low, rect.bottom()}}) {
    const QString text = kind == TrackKind::pitch ? QString::fromStdString(format_bandwidth(value))
                                                  : QString("%1 dB").arg(qRound(value)).replace('-', "−");
    ink.chip(text, {x, y}, rect, colour_of(kind, /*is_on_light=*/false));  // A chip's plate is always dark.
  }
}

void paint_tracks(Ink& ink, const RowView& view, const std::vector<TrackPlot>& plots) {
  const TrackLook& look = view.scene.appearance.tracks;
  const Signal signal{.recording = view.pane.input->recording, .channel = view.row.channel};
  for (const TrackKind kind : {TrackKind::intensity, TrackKind::formants, TrackKind::peak, TrackKind::pitch}) {
    if (!is_drawn_on(view.row, kind, look)) continue;
    const TrackPlot* best = nullptr;
    for (const TrackPlot& plot : plots) {
      const bool suits_better = best == nullptr || plot.request.analysis.size == view.pane.analysis.size;
      if (plot.request.kind == kind && plot.request.signal.same_source(signal) && suits_better) best = &plot;
    }
    if (best == nullptr) continue;
    paint_plot(ink, view, *best);
    if (view.row.is_picture() && (kind == TrackKind::pitch || kind == TrackKind::intensity))
      name_scale(ink, view, kind);
  }
}

class TrackOverlay final : public Overlay {
 public:
  explicit TrackOverlay(std::function<const std::vector<TrackPlot>&()> plots) : plots_(std::move(plots)) {}
  void paint(Ink& ink, const RowView& view) const override { paint_tracks(ink, view, plots_()); }

 private:
  std::function<const std::vector<TrackPlot>&()> plots_;
};

Axis track_axis(TrackKind kind, const RowView& view, double room) {
  const auto [low, high] = scale_of(kind, view);
  const double unit = kind == TrackKind::pitch && high >= 10'000 ? 1000 : 1;
  if (high <= low) return {};
  std::string title = kind == TrackKind::intensity ? "dB" : (unit == 1 ? "Hz" : "kHz");
  if (kind == TrackKind::pitch && view.row.rect.height() >= view.style.px(60)) title = "Pitch (" + title + ")";
  return {title, linear_ticks(low / unit, high / unit, 2 * room)};
}

}  // namespace

std::unique_ptr<Overlay> make_track_overlay(std::function<const std::vector<TrackPlot>&()> plots) {
  return std::make_unique<TrackOverlay>(std::move(plots));
}

Axis pitch_axis(const RowView& view, double room) { return track_axis(TrackKind::pitch, view, room); }
Axis intensity_axis(const RowView& view, double room) { return track_axis(TrackKind::intensity, view, room); }

}  // namespace hopscope
