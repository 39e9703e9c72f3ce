#include "ui/figure/level_plot.hpp"

#include <fmt/core.h>

#include <QFontMetricsF>
#include <QObject>

#include "engine/dsp/format.hpp"
#include "engine/picture/layers.hpp"
#include "ui/figure/time_axis.hpp"

namespace hopscope {
namespace {

constexpr double heading_px = 19;

/// "125 ms", "10 s", "15 min", "2.5 h".
std::string averaging_text(double seconds) {
  if (seconds < 0.000999) return fmt::format("{:.3g} µs", 1e6 * seconds);
  if (seconds < 60) return seconds < 1 ? fmt::format("{:.3g} ms", 1000 * seconds) : fmt::format("{:.3g} s", seconds);
  return seconds < 3600 ? fmt::format("{:.3g} min", seconds / 60) : fmt::format("{:.4g} h", seconds / 3600);
}

/// Otherwise an interval holds so few frames that its percentiles are about its mean.
bool has_percentiles_over_time(const LevelReport& report) { return report.interval_s >= 4 * report.spread_s; }

std::string caption_of(const LevelReport& report) {
  const std::string weighting =
      report.weighting == Weighting::z ? "Unweighted" : fmt::format("{}-weighted", name_of(report.weighting));
  const bool has_percentiles = report.curves.size() > 1;
  const std::string percentiles =
      has_percentiles ? fmt::format("; percentiles of {} levels", averaging_text(report.spread_s)) : "";
  if (report.kind == LevelPlotKind::time) {
    return fmt::format("{}, {}; means of {}{}", weighting,
                       format_band(report.bands.front().low_hz, report.bands.front().high_hz),
                       averaging_text(report.interval_s), percentiles);
  }
  if (report.kind == LevelPlotKind::bands)
    return fmt::format("{}; mean of {}{}", weighting, averaging_text(report.recorded_s), percentiles);
  return fmt::format("{}; spectra that are means of {}, from {} of sound", weighting, averaging_text(report.spread_s),
                     averaging_text(report.recorded_s));
}

/// A band at 0 Hz has no place on it.
Viewport axis_of_bands(const LevelReport& report) {
  const LevelBand& first = report.bands.front();
  const double low_hz = first.low_hz > 0 ? first.low_hz : 2 * first.high_hz;
  return {{0, 1, low_hz, std::max(report.bands.back().high_hz, 1.01 * low_hz)}, Scale::log};
}

/// At this share of that axis.
std::int64_t band_at(const LevelReport& report, double fraction) {
  const double hz = axis_of_bands(report).frequency_at(fraction);
  const auto found = std::ranges::upper_bound(report.bands, hz, {}, &LevelBand::high_hz);
  return std::min(found - report.bands.begin(), std::ssize(report.bands) - 1);
}

/// The mean is in the colour of the text, and percentiles go from blue to red.
QColor colour_of(const LevelReport& report, const LevelReport::Curve& curve, const Style& style) {
  if (!curve.percent) return style.ink;
  static const Palette ramp = palette_through(std::array<QRgb, 5>{0x2F7FE0, 0x12A5B0, 0x3DA53D, 0xDB9000, 0xE8463C});
  const auto lower = std::ranges::count_if(
      report.curves, [&](const LevelReport::Curve& other) { return other.percent && other.percent < curve.percent; });
  const auto others = std::ssize(report.curves) - 2;
  return ramp.at(others > 0 ? lower * 255 / others : 128);
}

LinePlot::Line line_of(const LevelReport& report, const LevelReport::Curve& curve) {
  LinePlot::Line line;
  if (report.kind == LevelPlotKind::time) {
    if (curve.percent && !has_percentiles_over_time(report))
      return {.points = {{0, curve.overall_db}, {1, curve.overall_db}}, .is_dashed = true};
    const Viewport view{report.box};
    for (const auto [seconds, db] : curve.points) line.points.emplace_back(view.fraction_of_time(seconds), db);
    return line;
  }

  const Viewport axis = axis_of_bands(report);
  for (const auto [number, db] : curve.points) {
    const LevelBand& band = report.bands[static_cast<std::size_t>(number)];
    if (band.low_hz == 0) continue;
    if (report.kind == LevelPlotKind::density) {
      line.points.emplace_back(std::clamp(axis.fraction_of_frequency(band.center_hz), 0.0, 1.0), db);
    } else {
      for (const double hz : {band.low_hz, band.high_hz}) line.points.emplace_back(axis.fraction_of_frequency(hz), db);
    }
  }
  return line;
}

/// In percent for each dB. It suits most of the axis, and not the few bands whose level never changes.
double highest_density(const LevelReport& report) {
  constexpr int places = 100;
  std::vector<float> peaks(places);
  for (int place = 0; place < places; ++place)
    peaks[place] = std::ranges::max(report.shares[band_at(report, (place + 0.5) / places)]);
  const auto usual = peaks.begin() + places * 2 / 3;
  std::ranges::nth_element(peaks, usual);
  return 5 * std::max(1.0, std::round(*usual * 100 / 5.0));
}

/// Greys, on which the coloured curves stand out.
Palette density_palette(const Style& style) {
  const QColor middle = style.paper.lightness() > 128 ? QColor(0x9AA3B2) : QColor(0x667085);
  return palette_through(std::array{style.paper.rgb(), middle.rgb(), style.faint_ink.rgb()});
}

/// Bands that share a pixel have their mean.
QImage density_image(const LevelReport& report, QSize size, const Palette& palette, double highest_percent) {
  const auto cells = static_cast<int>(report.shares.front().size());
  QImage image(size, QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  for (int x = 0; x < size.width(); ++x) {
    const auto first = band_at(report, (x + 0.01) / size.width());
    const auto last = band_at(report, (x + 0.99) / size.width());
    for (int y = 0; y < size.height(); ++y) {
      const int cell = cells - 1 - (2 * y + 1) * cells / (2 * size.height());
      double sum = 0;
      for (auto band = first; band <= last; ++band) sum += report.shares[band][cell];
      const double share = 100 * sum / static_cast<double>(last - first + 1) / highest_percent;
      image.setPixel(x, y, palette.at(static_cast<std::size_t>(255 * std::min(1.0, share))));
    }
  }
  return image;
}

/// Acousticians name a percentile by the time that lies above it.
QString name_of_curve(const LevelReport::Curve& curve, LevelPlotKind kind) {
  QString name = curve.percent ? QString("%1 %").arg(*curve.percent) : QObject::tr("Mean");
  if (kind != LevelPlotKind::density)
    name += curve.percent ? QString(" (L%1)").arg(100 - *curve.percent) : QString(" (Leq)");
  return std::isnan(curve.overall_db) ? name : name + "  " + signed_number(curve.overall_db, 1) + " dB";
}

void paint_curve_names(Ink& ink, const LevelReport& report, const QRectF& line) {
  const Style& style = ink.style();
  double x = line.left();
  for (const LevelReport::Curve& curve : report.curves) {
    const QString name = name_of_curve(curve, report.kind);
    const double width = QFontMetricsF(style.font()).horizontalAdvance(name) + style.px(4);
    if (x + style.px(18) + width > line.right()) return;
    ink.painter().fillRect(QRectF(x, line.center().y() - style.px(1), style.px(14), style.px(2)),
                           colour_of(report, curve, style));
    ink.text(name, {x + style.px(18), line.top(), width, line.height()}, Qt::AlignLeft, style.ink);
    x += width + style.px(32);
  }
}

/// For the lines and their axes.
QRect room_for(const LevelPlot& plot, QSize size, const Style& style) {
  const int heading_lines = plot.title.empty() && plot.caption.empty() ? 1 : 2;
  const int bar_px = plot.report.kind == LevelPlotKind::density ? style.px(66) : 0;
  return QRect({}, size).adjusted(0, style.px(heading_lines * heading_px), -bar_px, 0);
}

}  // namespace

LevelPlot LevelPlot::of(LevelReport report, const std::shared_ptr<const Input>& input, bool wants_clock) {
  LevelPlot plot{.caption = caption_of(report)};
  if (report.kind == LevelPlotKind::time) {
    plot.across = [=, view = Viewport{report.box}](double room) {
      return time_axis_for(*input, view, wants_clock, room);
    };
  } else {
    plot.across = [axis = axis_of_bands(report)](double room) { return frequency_axis(axis, room / 6); };
  }
  plot.report = std::move(report);
  return plot;
}

void LevelPlot::paint(QPainter& painter, QSize size, const Style& style) const {
  painter.fillRect(QRect({}, size), style.paper);
  const QRect room = room_for(*this, size, style);
  const QRect area = LinePlot::area_in(room, style);
  if (area.isEmpty()) return;
  Ink ink(painter, style);
  const QRectF heading(area.left(), style.px(2), size.width() - area.left() - style.px(8), style.px(heading_px));
  ink.header(title, caption, heading);
  paint_curve_names(ink, report, heading.translated(0, room.top() - heading.height()));

  LinePlot lines{.across = across, .unit = report.unit};
  for (const LevelReport::Curve& curve : report.curves)
    lines.lines.emplace_back(line_of(report, curve)).colour = colour_of(report, curve, style);
  if (report.kind == LevelPlotKind::density) {
    const auto cells = static_cast<double>(report.shares.front().size());
    lines.range = {1.0 * report.lowest_db, report.lowest_db + cells};
    lines.paint_ground = [&](const QRect& ground) {
      const Palette palette = density_palette(style);
      const double highest = highest_density(report);
      painter.drawImage(ground, density_image(report, ground.size(), palette, highest));
      AxisPainter(ink, true).colour_bar({ground.right() + style.px(11), ground.top(), style.px(14), ground.height()},
                                        palette, {0, highest}, "% of time per dB");
    };
  }
  lines.paint(ink, room);
}

void LevelPlot::write(const Page& page, FigureFormat format, OutputFile& output) const {
  check_image_size(page.pixels.width(), page.pixels.height());
  const Style style = page.style();
  if (LinePlot::area_in(room_for(*this, page.pixels, style), style).isEmpty())
    throw UsageError({Setting{"width"}, " and ", Setting{"height"}, " leave no room for the plot; make them larger."});
  write_page(page, format, "Sound levels", title, output,
             [&](QPainter& painter) { paint(painter, page.pixels, style); });
}

}  // namespace hopscope
