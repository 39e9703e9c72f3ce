#include "ui/figure/daily_plot.hpp"

#include <fmt/core.h>
#include <QObject>

#include "engine/dsp/format.hpp"
#include "engine/tables/frame_table.hpp"
#include "ui/figure/index_legend.hpp"

namespace hopscope {
namespace {

constexpr double day_s = StartTime::seconds_per_day;
constexpr double key_px = 17;

QImage image_of(const DailyPlot& plot, int height, const Style& style) {
  const std::vector<float> rows = plot.levels.rows(height);
  const DbRange range = plot.index_rate_hz ? DbRange() : plot.db_range();
  const IndexScale scale(plot.index_rate_hz.value_or(1));
  QImage image(plot.levels.width, height, QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
  for (std::size_t index = 0; index < rows.size() / plot.levels.depth; ++index) {
    const float* const own = &rows[index * plot.levels.depth];
    if (std::isnan(*own)) {
      pixels[index] = style.gap.rgb();
    } else if (plot.levels.depth > 1) {
      pixels[index] = qRgb(0, 0, 0) | scale.colour_of({own[0], own[1], own[2]});
    } else {
      colourise({own, 1}, range, palette_of(plot.colormap), pixels + index);
    }
  }
  return image;
}

/// The first day is on top, and each date stands beside the middle of its row.
Axis dates_of(const DailyLevels& levels, double room) {
  constexpr double characters_per_label = 11;
  Axis axis = calendar_axis(levels.first_midnight.day.value(), 0, levels.days * day_s - 1,
                            1.6 * characters_per_label * room, day_s);
  std::erase_if(axis.ticks, [](const Tick& tick) { return std::fmod(tick.value, day_s) != 0; });
  for (Tick& tick : axis.ticks) tick.fraction = 1 - (tick.value / day_s + 0.5) / levels.days;
  return axis;
}

}  // namespace

void DailyPlot::suit(const DailyRequest& request) {
  unit = request.scale().label();
  index_rate_hz = request.shows_indices ? std::optional(request.summaries->timeline().rate_hz()) : std::nullopt;
}

std::string DailyPlot::caption_for(const DailyRequest& request) {
  const char* const of_level = request.analysis.pool == Pool::max ? "Strongest bin" : "Mean level";
  return fmt::format("{}, {}", request.shows_indices ? "Acoustic indices" : of_level,
                     format_band(request.box.low_hz, request.box.high_hz));
}

DbRange DailyPlot::db_range() const {
  if (db) return *db;
  std::vector<float> known;
  for (const auto& [day, row] : levels.values_of_days)
    std::ranges::copy_if(row, std::back_inserter(known), [](float level) { return level > floor_db; });
  if (known.empty()) return {};
  const auto percentile = [&](double share) {
    const auto at = known.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(known.size() - 1));
    std::nth_element(known.begin(), at, known.end());
    return *at;
  };
  constexpr double step_db = 5;
  const double low = step_db * std::floor(percentile(0.02) / step_db);
  return {low, std::max(low + 2 * step_db, step_db * std::ceil(percentile(0.995) / step_db) + 0.0)};
}

QString DailyPlot::text_at(int day, int pixel) const {
  const float first = levels.at(day, pixel);
  if (std::isnan(first)) return QObject::tr("no recording");
  if (levels.depth > 1) return indices_text({first, levels.at(day, pixel, 1), levels.at(day, pixel, 2)});
  return signed_number(first, 1) + ' ' + QString::fromStdString(unit);
}

QRect DailyPlot::area(QSize size, const Style& style) const {
  const double top = (title.empty() && caption.empty() ? 8 : 30) + (index_rate_hz && has_colour_bar ? key_px : 0);
  const QMarginsF margins(80, top, has_colour_bar ? 84 : 24, 44);
  return QRect({}, size).marginsRemoved((margins * style.scale).toMargins());
}

double DailyPlot::seconds_at(QPointF position, const QRect& area) const {
  const double day = std::floor((position.y() - area.top()) / area.height() * levels.days);
  return (std::clamp<double>(day, 0, levels.days - 1) +
          std::clamp((position.x() - area.left()) / area.width(), 0.0, 1.0)) *
         day_s;
}

std::vector<QRectF> DailyPlot::rects_of(double from_s, double to_s, const QRect& area) const {
  const auto rect = [&](double first_day, double days, double left_s, double right_s) {
    const double row = 1.0 * area.height() / levels.days;
    return QRectF(area.left() + left_s / day_s * area.width(), area.top() + first_day * row,
                  (right_s - left_s) / day_s * area.width(), days * row);
  };
  const double first = std::floor(from_s / day_s);
  const double last = std::max(first, std::ceil(to_s / day_s) - 1);
  if (first == last) return {rect(first, 1, from_s - first * day_s, to_s - first * day_s)};
  std::vector<QRectF> rects{rect(first, 1, from_s - first * day_s, day_s), rect(last, 1, 0, to_s - last * day_s)};
  if (last > first + 1) rects.push_back(rect(first + 1, last - first - 1, 0, day_s));
  return rects;
}

void DailyPlot::paint(QPainter& painter, QSize size, const Style& style) const {
  painter.fillRect(QRect({}, size), style.paper);
  const QRect rect = area(size, style);
  if (rect.isEmpty() || levels.days == 0) return;
  Ink ink(painter, style);
  ink.header(title, caption, QRectF(rect.left(), style.px(4), size.width() - rect.left() - style.px(12), style.px(21)));
  painter.drawImage(rect, image_of(*this, rect.height(), style));
  ink.border(rect);

  AxisPainter axes(ink, false);
  Axis hours = axes.across([](double room) { return time_axis({{.end_s = day_s}}, 1.3 * room, 0.0); }, rect);
  hours.title = "Time of day";
  for (Tick& tick : hours.ticks)
    tick.label = tick.value == day_s && !tick.label.empty() ? "24:00" : tick.label.substr(0, 5);
  axes.below(hours, rect, AxisPainter::Labels::all);

  const Axis dates = axes.upward([&](double room) { return dates_of(levels, room); }, rect);
  axes.beside(dates.ticks, rect, Qt::LeftEdge, true, style.px(6));
  ink.upright_text(QString::fromStdString(dates.title), style.px(12), rect);
  if (!has_colour_bar) return;
  const QRect bar(rect.right() + style.px(11), rect.top(), style.px(14), rect.height());
  if (!index_rate_hz) return axes.colour_bar(bar, palette_of(colormap), db_range(), unit);
  paint_index_key(ink, {rect.left(), rect.top() - style.px(key_px + 4), rect.width(), style.px(key_px)});
  paint_index_bars(axes, bar, *index_rate_hz, style);
}

void DailyPlot::write(const Page& page, FigureFormat format, OutputFile& output) const {
  if (format == FigureFormat::npy) {
    const std::vector<float> rows = levels.rows(page.pixels.height());
    output.append(npy_header(page.pixels.height(), levels.width, false, levels.depth));
    return output.append(rows.data(), rows.size() * sizeof(float));
  }
  write_page(page, format, "Daily levels", title, output, [&](QPainter& painter) {
    if (!page.bare) return paint(painter, page.pixels, page.style());
    painter.drawImage(QRect({}, page.pixels), image_of(*this, page.pixels.height(), page.style()));
  });
}

}  // namespace hopscope
