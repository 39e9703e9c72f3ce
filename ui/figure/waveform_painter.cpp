#include "ui/figure/waveform_painter.hpp"

#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {

// In pixels at 96 dpi.
constexpr double dot_radius = 2;
constexpr double least_dot_pitch = 6;
constexpr double clip_mark_height = 4;

/// On the screen, that of its side.
QColor colour_of_trace(const RowView& view) {
  return view.style.side_colour(view.scene.active_pane >= 0 && view.pane.letter == 'B' ? 1 : 0);
}

Extremes ends_of(const Trace& trace, double full_scale) {
  const auto top = static_cast<float>(full_scale);
  return {trace.request.of_iq == IqTrace::amplitude ? 0 : -top, top};
}

std::string chip_text(const TraceRequest& request) {
  const auto [low_hz, high_hz] = request.band;
  if (request.of_iq == IqTrace::frequency)
    return "Frequency, in Hz from " + format_frequency((low_hz + high_hz) / 2, (high_hz - low_hz) / 1000);
  return (request.of_iq ? "Amplitude, " : "") + format_band(low_hz, high_hz);
}

/// Into an image, which cuts the line at the row's ends in an SVG too.
void paint_samples(Ink& ink, const RowView& view, const Trace& trace, Extremes ends) {
  const QRect& rect = view.row.rect;
  const RowMap map{QRect({}, rect.size()), view.viewport()};
  const double rate_hz = trace.rate_hz;
  const double pitch_px = map.x_of(1 / rate_hz) - map.x_of(0);

  QPolygonF points;
  for (std::int64_t index = 0; index < std::ssize(trace.samples); ++index) {
    const double x = map.x_of(static_cast<double>(trace.first_sample + index) / rate_hz);
    if (x < -pitch_px || x > rect.width() + pitch_px) continue;
    points << QPointF(x, 0.5 + (ends.high - trace.samples[index]) / (ends.high - ends.low) * (rect.height() - 1));
  }

  QImage image(rect.size(), QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colour_of_trace(view), view.style.hairline()));
  // Piece by piece, since Qt takes long to outline one line that doubles back so often.
  for (qsizetype index = 1; index < points.size(); ++index) painter.drawLine(points[index - 1], points[index]);
  if (pitch_px >= least_dot_pitch * view.style.scale) {
    const double radius = dot_radius * view.style.scale;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour_of_trace(view));
    for (const QPointF point : points) painter.drawEllipse(point, radius, radius);
  }
  painter.end();
  ink.painter().drawImage(rect.topLeft(), image);
}

/// Along the top and the bottom. Neighbours make one mark.
void paint_clipping(Ink& ink, const RowView& view, const Trace& trace) {
  const QRect& rect = view.row.rect;
  const RowMap map = view.map();
  const double left = map.x_of(trace.request.start_s);
  const double pixel_width = (map.x_of(trace.request.end_s) - left) / trace.request.width_px;
  const auto x_of = [&](int pixel) {
    return qRound(std::clamp<double>(left + pixel * pixel_width, rect.left() - 2, rect.right() + 3));
  };

  const std::vector<int>& clipped = trace.clipped_pixels;
  const int height = view.style.px(clip_mark_height);
  for (std::size_t first = 0, last = 0; first < clipped.size(); first = ++last) {
    while (last + 1 < clipped.size() && clipped[last + 1] == clipped[last] + 1) ++last;
    const int from = x_of(clipped[first]) - 1;
    const int width = x_of(clipped[last] + 1) + 1 - from;
    for (const int top : {rect.top(), rect.bottom() + 1 - height})
      ink.painter().fillRect(QRect(from, top, width, height) & rect, view.style.alarm);
  }
}

}  // namespace

double full_scale_of(const Trace& trace) {
  // Between transmissions the frequency is noise, which says nothing of the scale.
  if (trace.request.of_iq == IqTrace::frequency && !trace.request.band.empty())
    return (trace.request.band.high_hz - trace.request.band.low_hz) / 2;
  if (trace.largest <= 0) return 1;
  const double decade = std::pow(10, std::floor(std::log10(trace.largest)));
  for (const double mantissa : {1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (trace.largest <= mantissa * decade) return mantissa * decade;
  }
  return 10 * decade;
}

std::vector<Tick> waveform_ticks(const Trace& trace, double full_scale, bool has_room_for_zero) {
  std::string end = QString::number(full_scale, 'g', 4).toStdString();
  if (trace.request.of_iq == IqTrace::amplitude)
    return {{.label = "0"}, {.value = full_scale, .fraction = 1, .label = end}};
  if (trace.request.of_iq) {
    end = format_bandwidth(full_scale);
    std::erase_if(end, [](char c) { return c == ' ' || c == 'H' || c == 'z'; });
  }
  return {{.value = -full_scale, .fraction = 0, .label = '-' + end},
          {.value = 0, .fraction = 0.5, .label = has_room_for_zero ? "0" : ""},
          {.value = full_scale, .fraction = 1, .label = end}};
}

void paint_waveform(Ink& ink, const RowView& view, const Trace& trace, double full_scale) {
  const RowMap map = view.map();
  const QRect& rect = view.row.rect;
  if (trace.samples.empty()) {
    ink.trace(trace, rect, map.x_of(trace.request.start_s), map.x_of(trace.request.end_s), ends_of(trace, full_scale),
              colour_of_trace(view));
  } else {
    paint_samples(ink, view, trace, ends_of(trace, full_scale));
  }
  paint_clipping(ink, view, trace);

  if (!trace.request.band.empty() && rect.height() > view.style.px(28)) {
    const int inset = view.style.px(4);
    ink.chip(QString::fromStdString(chip_text(trace.request)), rect.topLeft(), rect.adjusted(inset, inset, 0, 0));
  }
}

}  // namespace hopscope
