#include "ui/figure/count_plot.hpp"

#include <fmt/core.h>

#include "ui/figure/axis_painter.hpp"

namespace hopscope {
namespace {

constexpr int day_hours = 24;
constexpr const char* rate_title = "Calls per hour";

/// Where each period lies in a panel.
struct CountGrid {
  std::int64_t first_hour = 0;
  int hours_per_column = 1;
  int columns = day_hours;
  int rows = 1;  ///< Days, in a map.

  static CountGrid of(const CountPlot& plot) {
    if (plot.period == CountPeriod::hour_of_day || plot.tallies.empty()) return {};
    const bool is_map = plot.period == CountPeriod::hour;
    const std::int64_t first =
        CallCounts::period_of(plot.tallies.begin()->first, is_map ? CountPeriod::day : plot.period);
    const auto days = static_cast<int>((plot.tallies.rbegin()->first - first) / day_hours + 1);
    return is_map ? CountGrid{first, 1, day_hours, days} : CountGrid{first, day_hours, days, 1};
  }

  QRectF cell_of(std::int64_t hour, const QRect& area) const {
    const std::int64_t index = (hour - first_hour) / hours_per_column;
    const QSizeF size(1.0 * area.width() / columns, 1.0 * area.height() / rows);
    const std::int64_t row = index / columns;
    return {area.topLeft() +
                QPointF(static_cast<double>(index % columns) * size.width(), static_cast<double>(row) * size.height()),
            size};
  }

  /// Each date stands at the middle of its day.
  Axis dates(int days, double room) const {
    constexpr double day_s = StartTime::seconds_per_day;
    Axis axis = calendar_axis(first_hour / day_hours, 0, days * day_s - 1, room, day_s);
    std::erase_if(axis.ticks, [](const Tick& tick) { return std::fmod(tick.value, day_s) != 0; });
    for (Tick& tick : axis.ticks) tick.fraction = (tick.value / day_s + 0.5) / days;
    return axis;
  }
};

bool has_headings(const CountPlot& plot) {
  return plot.names.size() > 1 || !plot.title.empty() || !plot.caption.empty();
}

/// Without its axes. Up to three bars stand above each other, and up to three maps side by side.
QRect area_of(const CountPlot& plot, int panel, QSize size, const Style& style) {
  const auto count = static_cast<int>(plot.names.size());
  const bool is_map = plot.period == CountPeriod::hour;
  const int columns =
      is_map ? static_cast<int>(ceil_div(count, ceil_div(count, 3))) : static_cast<int>(ceil_div(count, 3));
  const int top = plot.title.empty() && plot.caption.empty() ? 0 : style.px(26);
  const QSize one(size.width() / columns, (size.height() - top) / static_cast<int>(ceil_div(count, columns)));
  const QMarginsF margins(is_map ? 80 : 62, has_headings(plot) ? 24 : 8, is_map ? 90 : 20, 44);
  return QRect(QPoint(panel % columns * one.width(), top + panel / columns * one.height()), one)
      .marginsRemoved((margins * style.scale).toMargins());
}

Axis hours_of_the_day(double room) {
  const int step = room > 80 ? 1 : (room > 30 ? 3 : 6);
  Axis axis{"Hour of the day", {}};
  for (int hour = 0; hour <= day_hours; ++hour)
    axis.ticks.push_back({1.0 * hour, 1.0 * hour / day_hours, hour % step == 0 ? std::to_string(hour) : ""});
  return axis;
}

/// On whole pixels, and never thinner than one.
QRect snapped(const QRectF& rect) {
  const QPoint corner(qRound(rect.left()), qRound(rect.top()));
  return {corner,
          QSize(std::max(1, qRound(rect.right()) - corner.x()), std::max(1, qRound(rect.bottom()) - corner.y()))};
}

class PanelPainter {
 public:
  PanelPainter(Ink& ink, const CountPlot& plot, const std::optional<std::string>& name, const QRect& area)
      : ink_(ink), plot_(plot), name_(name), area_(area) {
    for (const auto& [hour, tally] : plot.tallies) highest_ = std::max(highest_, tally.per_hour(name));
    if (highest_ == 0) highest_ = 1;
  }

  void paint() {
    QColor shade = style_.faint_ink;
    shade.setAlpha(55);
    ink_.painter().fillRect(area_, shade);
    plot_.period == CountPeriod::hour ? paint_map() : paint_bars();
    ink_.border(area_);
    if (!has_headings(plot_)) return;

    std::int64_t calls = 0;
    for (const auto& [hour, tally] : plot_.tallies) calls += tally.count(name_);
    ink_.header(name_.value_or("All names"), fmt::format("n = {}", calls),
                QRectF(area_.left(), area_.top() - style_.px(22), area_.width(), style_.px(20)));
  }

 private:
  void paint_map() {
    const Palette& palette = palette_of(Colormap::viridis);
    // Where a row of pixels holds several days, the most calls are painted last.
    std::multimap<int, QRect> cells;
    for (const auto& [hour, tally] : plot_.tallies)
      cells.emplace(qRound(255 * tally.per_hour(name_) / highest_), snapped(grid_.cell_of(hour, area_)));
    QImage image(area_.size(), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter onto_image(&image);
    for (const auto& [shade, cell] : cells) onto_image.fillRect(cell.translated(-area_.topLeft()), palette.at(shade));
    onto_image.end();
    ink_.painter().drawImage(area_, image);

    axes_.below(axes_.across(hours_of_the_day, area_), area_, AxisPainter::Labels::all);
    Axis dates = axes_.upward([&](double room) { return grid_.dates(grid_.rows, 18 * room); }, area_);
    for (Tick& tick : dates.ticks) tick.fraction = 1 - tick.fraction;
    axes_.beside(dates.ticks, area_, Qt::LeftEdge, true, style_.px(6));
    ink_.upright_text(QString::fromStdString(dates.title), area_.left() - style_.px(68), area_);
    axes_.colour_bar({area_.right() + style_.px(9), area_.top(), style_.px(12), area_.height()}, palette, {0, highest_},
                     "");
    ink_.upright_text(rate_title, area_.right() + style_.px(highest_ < 1000 ? 66 : 76), area_);
  }

  void paint_bars() {
    const double top = 1.05 * highest_;
    std::vector<QRect> recorded;
    std::vector<QRect> bars;
    for (const auto& [hour, tally] : plot_.tallies) {
      QRectF cell = grid_.cell_of(hour, area_);
      recorded.push_back(snapped(cell));
      const double gap = cell.width() > 4 ? cell.width() / 10 : 0;
      cell.adjust(gap, cell.height() * (1 - tally.per_hour(name_) / top), -gap, 0);
      if (cell.height() > 0) bars.push_back(snapped(cell) & area_);
    }
    ink_.fill(std::move(recorded), style_.paper);
    ink_.fill(std::move(bars), style_.accent);

    Axis across = plot_.period == CountPeriod::hour_of_day
                      ? axes_.across(hours_of_the_day, area_)
                      : axes_.across([&](double room) { return grid_.dates(grid_.columns, room); }, area_);
    if (plot_.period == CountPeriod::night) across.title += ", by its evening";
    axes_.below(across, area_, AxisPainter::Labels::all);
    const Axis rates = axes_.upward([&](double room) { return Axis{"", linear_ticks(0, top, 1.4 * room)}; }, area_);
    axes_.beside(rates.ticks, area_, Qt::LeftEdge, true, style_.px(6));
    ink_.upright_text(rate_title, area_.left() - style_.px(50), area_);
  }

  Ink& ink_;
  const Style& style_ = ink_.style();
  AxisPainter axes_{ink_, true};
  const CountPlot& plot_;
  const CountGrid grid_ = CountGrid::of(plot_);
  const std::optional<std::string>& name_;
  QRect area_;
  double highest_ = 0;
};

}  // namespace

std::string CountPlot::title_for(CountPeriod period) {
  constexpr std::array words{"day and hour", "day", "night", "hour of the day"};
  return fmt::format("Calls by {}", words.at(static_cast<std::size_t>(period)));
}

std::string CountPlot::caption_for(std::optional<double> least_score) const {
  double recorded_s = 0;
  for (const auto& [hour, tally] : tallies) recorded_s += tally.recorded_s;
  return fmt::format(
      "per recorded hour, of {} in all; grey was not recorded{}",
      recorded_s < 3600 ? fmt::format("{:.3g} min", recorded_s / 60) : fmt::format("{:.1f} h", recorded_s / 3600),
      least_score ? fmt::format("; scores from {:g}", *least_score) : "");
}

std::optional<std::int64_t> CountPlot::period_at(QPointF position, QSize size, const Style& style) const {
  const QRect area = area_of(*this, 0, size, style);
  if (tallies.empty() || !area.contains(position.toPoint())) return std::nullopt;
  const CountGrid grid = CountGrid::of(*this);
  const QPoint inside = position.toPoint() - area.topLeft();
  const std::int64_t row = std::int64_t{inside.y()} * grid.rows / area.height();
  return grid.first_hour +
         (row * grid.columns + std::int64_t{inside.x()} * grid.columns / area.width()) * grid.hours_per_column;
}

void CountPlot::paint(QPainter& painter, QSize size, const Style& style) const {
  painter.fillRect(QRect({}, size), style.paper);
  if (tallies.empty() || area_of(*this, 0, size, style).isEmpty()) return;
  Ink ink(painter, style);
  const int left = area_of(*this, 0, size, style).left();
  ink.header(title, caption, QRectF(left, style.px(4), size.width() - left - style.px(12), style.px(21)));
  for (int panel = 0; panel < std::ssize(names); ++panel)
    PanelPainter(ink, *this, names[panel], area_of(*this, panel, size, style)).paint();
}

void CountPlot::write(const Page& page, FigureFormat format, OutputFile& output) const {
  const Style style = page.style();
  if (tallies.empty()) throw UsageError("Nothing was recorded, so there is nothing to plot.");
  if (const QRect area = area_of(*this, 0, page.pixels, style); std::min(area.width(), area.height()) < style.px(30))
    throw UsageError(
        {Setting{"width"}, " and ", Setting{"height"}, " leave no room for so many panels; make them larger."});
  write_page(page, format, "Calls", title, output, [&](QPainter& painter) { paint(painter, page.pixels, style); });
}

}  // namespace hopscope
