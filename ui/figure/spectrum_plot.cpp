#include "ui/figure/spectrum_plot.hpp"

#include <QFontMetricsF>

#include "engine/dsp/format.hpp"
#include "engine/dsp/ticks.hpp"
#include "engine/picture/layers.hpp"
#include "ui/figure/axis_painter.hpp"

namespace hopscope {
namespace {

constexpr double text_line = AxisPainter::text_line;

/// The parts of a line that lie between two heights. An SVG has no clips, and a curve must leave its plot.
std::vector<QPolygonF> cut_to_height(const QPolygonF& line, double top, double bottom) {
  std::vector<QPolygonF> parts;
  for (qsizetype index = 1; index < line.size(); ++index) {
    const QPointF from = line[index - 1];
    const QPointF to = line[index];
    if (std::max(from.y(), to.y()) < top || std::min(from.y(), to.y()) > bottom) continue;
    const auto inside = [&](QPointF end) {
      const double y = std::clamp(end.y(), top, bottom);
      return y == end.y() ? end : from + (to - from) * ((y - from.y()) / (to.y() - from.y()));
    };
    if (parts.empty() || inside(from) != from) parts.emplace_back() << inside(from);
    parts.back() << inside(to);
  }
  return parts;
}

class SpectrumPainter {
 public:
  SpectrumPainter(QPainter& painter, const SpectrumPlot& plot, QSize size, const Style& style)
      : ink_(painter, style),
        painter_(painter),
        plot_(plot),
        style_(style),
        area_(plot.area(size, style)),
        range_(plot.db_range()) {}

  void paint(std::optional<double> pointer_hz) {
    header();
    axes();
    painter_.setRenderHint(QPainter::Antialiasing);
    for (auto curve = plot_.curves.rbegin(); curve != plot_.curves.rend(); ++curve) draw(*curve);
    painter_.setRenderHint(QPainter::Antialiasing, false);
    taken_ = {legend()};
    name_peaks();
    if (pointer_hz) read_out(*pointer_hz);
  }

 private:
  double x_of(double hz) const { return area_.left() + plot_.view.fraction_of_frequency(hz) * area_.width(); }
  double y_of(double db) const {
    return area_.top() + (range_.high - db) / (range_.high - range_.low) * area_.height();
  }
  double width_of(const QString& text) const { return QFontMetricsF(style_.font()).horizontalAdvance(text) + 2; }

  QColor colour_of(const SpectrumPlot::Curve& curve) const {
    QColor colour = style_.side_colour(curve.role == SpectrumPlot::Role::second ? 1 : 0);
    if (curve.role == SpectrumPlot::Role::held) colour = style_.faint_ink;
    if (curve.is_faint) colour.setAlpha(120);
    return colour;
  }

  void header() {
    const QRectF line(area_.left(), style_.px(4), area_.width(), style_.px(text_line + 2));
    ink_.text(display_text(plot_.title), line, Qt::AlignLeft, style_.ink, true);
    ink_.text(display_text(plot_.caption), line.translated(0, plot_.title.empty() ? 0 : line.height()), Qt::AlignLeft,
              style_.faint_ink);
  }

  void axes() {
    const QColor grid(128, 136, 150, 40);
    const double line_px = style_.px(text_line);
    const Axis across = with_numbers(
        2, [&](double room) { return frequency_axis(plot_.view, room); },
        std::max(3.0, area_.width() / (80 * style_.scale)));
    for (const Tick& tick : across.ticks) {
      if (tick.label.empty()) continue;
      const double x = area_.left() + tick.fraction * (area_.width() - 1);
      painter_.fillRect(qRound(x), area_.top(), style_.hairline(), area_.height(), grid);
      ink_.text(QString::fromStdString(tick.label),
                {x - 4 * line_px, area_.bottom() + line_px / 3, 8 * line_px, line_px}, Qt::AlignHCenter, style_.ink);
    }
    ink_.text(QString::fromStdString(across.title),
              QRectF(area_.left(), area_.bottom() + 1.4 * line_px, area_.width(), line_px), Qt::AlignHCenter,
              style_.ink);

    const Axis up = with_numbers(
        2,
        [&](double room) {
          return Axis{"", linear_ticks(range_.low, range_.high, room)};
        },
        area_.height() / (25 * style_.scale));
    for (const Tick& tick : up.ticks) {
      if (tick.label.empty()) continue;
      const double y = area_.bottom() - tick.fraction * (area_.height() - 1);
      painter_.fillRect(area_.left(), qRound(y), area_.width(), style_.hairline(), grid);
      ink_.text(QString::fromStdString(tick.label).replace('-', "−"),
                {0, y - line_px / 2, area_.left() - line_px / 2, line_px}, Qt::AlignRight, style_.ink);
    }
    ink_.upright_text(QString::fromStdString(plot_.unit), style_.px(12), area_);
    ink_.border(area_);
  }

  /// A point for each level, or for the highest of those that share a pixel.
  QPolygonF line_of(const Spectrum& spectrum) const {
    QPolygonF line;
    const Range range = spectrum.between(plot_.view.bottom_hz(), plot_.view.high_hz);
    for (auto index = range.begin; index < range.end; ++index) {
      const QPointF point(x_of(spectrum.hz_of(index)), y_of(spectrum.levels_db[index]));
      if (line.empty() || std::floor(point.x()) != std::floor(line.back().x())) {
        line << point;
      } else if (point.y() < line.back().y()) {
        line.back() = point;
      }
    }
    return line;
  }

  void draw(const SpectrumPlot::Curve& curve) {
    // Qt draws a line of one pixel many times faster than a wider one.
    painter_.setPen(QPen(colour_of(curve), style_.scale > 2 ? style_.scale : 1));
    painter_.setBrush(Qt::NoBrush);
    const Spectrum& spectrum = curve.spectrum;
    for (const QPolygonF& part : cut_to_height(line_of(spectrum), area_.top(), area_.bottom() + 1))
      painter_.drawPolyline(part);
    if (spectrum.steps_per_bin == 1 || curve.is_faint) return;

    const Range range = spectrum.between(plot_.view.bottom_hz(), plot_.view.high_hz);
    const double radius = 2 * style_.scale;
    if (range.size() / spectrum.steps_per_bin * 2 * style_.px(2) > area_.width()) return;  // The dots would touch.
    painter_.setBrush(colour_of(curve));
    for (auto index = ceil_div(range.begin, spectrum.steps_per_bin) * spectrum.steps_per_bin; index < range.end;
         index += spectrum.steps_per_bin) {
      const QPointF at(x_of(spectrum.hz_of(index)), y_of(spectrum.levels_db[index]));
      if (QRectF(area_).contains(at)) painter_.drawEllipse(at, radius, radius);
    }
  }

  /// In one line along the top right. Returns the room that it takes.
  QRectF legend() {
    if (plot_.curves.size() < 2) return {};
    const double line_px = style_.px(text_line);
    double width = line_px / 2;
    for (const auto& curve : plot_.curves) width += width_of(display_text(curve.name)) + 2 * line_px;
    const QRectF plate(area_.right() - width, area_.top() + 1, width, line_px + style_.px(4));
    QColor paper = style_.paper;
    paper.setAlpha(215);
    painter_.fillRect(plate, paper);

    double x = plate.left() + line_px / 2;
    for (const auto& curve : plot_.curves) {
      const QString name = display_text(curve.name);
      painter_.fillRect(QRectF(x, plate.center().y() - style_.px(1), line_px, style_.px(2)), colour_of(curve));
      ink_.text(name, {x + 1.3 * line_px, plate.top(), width_of(name), plate.height()}, Qt::AlignLeft, style_.ink);
      x += width_of(name) + 2 * line_px;
    }
    return plate;
  }

  void name_peaks() {
    constexpr std::size_t most_names = 5;
    const auto curve = std::ranges::find(plot_.curves, false, &SpectrumPlot::Curve::is_faint);
    if (curve == plot_.curves.end()) return;
    const auto tops = curve->spectrum.tops(plot_.view.bottom_hz(), plot_.view.high_hz);
    const double bin_hz = curve->spectrum.step_hz * curve->spectrum.steps_per_bin;
    bool is_highest = true;
    for (const auto [hz, db] : std::span(tops).first(std::min(most_names, tops.size()))) {
      const QString text = QString::fromStdString(format_frequency(hz, bin_hz / 10));
      double highest_db = db;
      for (const auto& other : plot_.curves)
        highest_db = std::max<double>(highest_db, other.spectrum.level_at(hz).value_or(floor_db));
      QRectF box(x_of(hz) - width_of(text) / 2, y_of(highest_db) - style_.px(text_line + 2), width_of(text),
                 style_.px(text_line));
      box.moveLeft(std::max(area_.left() + 2.0, std::min(box.left(), area_.right() - box.width())));
      const auto meets = [&](const QRectF& other) { return other.intersects(box.adjusted(-4, 0, 4, 0)); };
      if (std::exchange(is_highest, false)) {
        // It is named wherever there is room: lower than it should be, or under the legend.
        box.moveTop(std::max(area_.top() + 1.0, std::min(box.top(), area_.bottom() - box.height())));
        if (meets(taken_.front())) box.moveTop(taken_.front().bottom());
      } else if (db < range_.low + (range_.high - range_.low) / 4 || box.top() < area_.top() ||
                 std::ranges::any_of(taken_, meets)) {
        continue;
      }
      ink_.text(text, box, Qt::AlignHCenter, style_.ink);
      taken_.push_back(box);
    }
  }

  void read_out(double hz) {
    painter_.fillRect(qRound(x_of(hz)), area_.top(), style_.hairline(), area_.height(), style_.faint_ink);
    const double pixel_hz = plot_.view.frequency_at(plot_.view.fraction_of_frequency(hz) + 1.0 / area_.width()) - hz;
    const QString text = QString::fromStdString(format_frequency(hz, pixel_hz / 3)) + "   " + levels_text(plot_, hz);
    ink_.chip(text, {x_of(hz) + style_.px(6), static_cast<double>(area_.bottom())},
              area_.adjusted(0, 0, 0, -style_.px(3)));
  }

  Ink ink_;
  QPainter& painter_;
  const SpectrumPlot& plot_;
  const Style& style_;
  QRect area_;
  DbRange range_;
  std::vector<QRectF> taken_;  ///< By text.
};

}  // namespace

void SpectrumPlot::add(const Measurement& measurement, int steps_per_bin, const std::string& name, Role role) {
  const bool has_maximum = measurement.max_levels != measurement.mean_levels;
  const auto named = [&](const char* kind) { return name.empty() ? kind : name + ' ' + kind; };
  curves.push_back({has_maximum ? named("mean") : name,
                    {measurement.mean_levels, measurement.hz_per_bin, steps_per_bin, measurement.first_bin_hz},
                    role});
  if (has_maximum)
    curves.push_back({named("max"),
                      {measurement.max_levels, measurement.hz_per_bin, steps_per_bin, measurement.first_bin_hz},
                      role,
                      true});
}

DbRange SpectrumPlot::db_range() const {
  if (db) return *db;
  std::vector<float> levels;
  for (const Curve& curve : curves) {
    const Range range = curve.spectrum.between(view.bottom_hz(), view.high_hz);
    for (auto index = range.begin; index < range.end; ++index) levels.push_back(curve.spectrum.levels_db[index]);
  }
  if (levels.empty()) return {};

  // Coarse steps keep the axis still while the pointer moves. There is room above the peaks for their names.
  constexpr double step_db = 20;
  const double high = step_db * std::ceil((std::ranges::max(levels) + 12) / step_db) + 0.0;
  const auto quartile = levels.begin() + std::ssize(levels) / 4;
  std::ranges::nth_element(levels, quartile);
  return {std::clamp(step_db * std::floor((*quartile - 5) / step_db), high - 120, high - 60), high};
}

QRect SpectrumPlot::area(QSize size, const Style& style) const {
  const int header_lines = (title.empty() ? 0 : 1) + (caption.empty() ? 0 : 1);
  return QRect({}, size).marginsRemoved(
      {style.px(62), style.px(8 + (text_line + 2) * header_lines), style.px(22), style.px(38)});
}

void SpectrumPlot::paint(QPainter& painter, QSize size, const Style& style, std::optional<double> pointer_hz) const {
  painter.fillRect(QRect({}, size), style.paper);
  if (!area(size, style).isEmpty()) SpectrumPainter(painter, *this, size, style).paint(pointer_hz);
}

void SpectrumPlot::write(const Page& page, FigureFormat format, OutputFile& output) const {
  check_image_size(page.pixels.width(), page.pixels.height());
  const Style style = page.style();
  if (area(page.pixels, style).isEmpty())
    throw UsageError({Setting{"width"}, " and ", Setting{"height"}, " leave no room for the plot; make them larger."});

  write_page(page, format, "Spectrum", title, output, [&](QPainter& painter) { paint(painter, page.pixels, style); });
}

QString levels_text(const SpectrumPlot& plot, double hz) {
  QStringList parts;
  for (const auto& curve : plot.curves) {
    if (const auto db = curve.spectrum.level_at(hz))
      parts << ((plot.curves.size() > 1 ? display_text(curve.name) + ' ' : "") + signed_number(*db, 1));
  }
  return parts.empty() ? QString() : parts.join("   ") + ' ' + QString::fromStdString(plot.unit);
}

}  // namespace hopscope
