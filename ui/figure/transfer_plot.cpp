#include "ui/figure/transfer_plot.hpp"

#include "engine/picture/layers.hpp"
#include "ui/figure/line_plot.hpp"

namespace hopscope {
namespace {

constexpr int transfer_plots = 3;

/// It breaks where the value jumps by more than `largest_step`, as a phase does when it wraps.
LinePlot plot_of(const TransferPlot& plot, double (Transfer::Bin::*value_of)() const, const char* unit,
                 std::optional<DbRange> range, double largest_step = INFINITY) {
  const Transfer& transfer = plot.transfer;
  const Range bins = steps_between(plot.view.bottom_hz(), plot.view.high_hz, transfer.hz_per_bin)
                         .within({0, std::ssize(transfer.bins)});
  LinePlot::Line line;
  for (auto bin = bins.begin; bin < bins.end; ++bin) {
    const QPointF point(plot.view.fraction_of_frequency(static_cast<double>(bin) * transfer.hz_per_bin),
                        (transfer.bins[bin].*value_of)());
    if (!line.points.empty() && std::abs(point.y() - line.points.back().y()) > largest_step)
      line.points.emplace_back(point.x(), NAN);
    line.points.push_back(point);
  }
  return {{line}, [view = plot.view](double room) { return frequency_axis(view, room / 7); }, unit, range};
}

/// Of one of the plots, with its axes.
QRect rect_of_plot(const TransferPlot& plot, int index, QSize size, const Style& style) {
  const int top = plot.title.empty() && plot.caption.empty() ? style.px(4) : style.px(28);
  const bool is_wide = size.width() > 2.5 * size.height();
  const QSize one(size.width() / (is_wide ? transfer_plots : 1),
                  (size.height() - top) / (is_wide ? 1 : transfer_plots));
  return {is_wide ? QPoint(index * one.width(), top) : QPoint(0, top + index * one.height()), one};
}

}  // namespace

void TransferPlot::paint(QPainter& painter, QSize size, const Style& style) const {
  painter.fillRect(QRect({}, size), style.paper);
  Ink ink(painter, style);
  if (!title.empty() || !caption.empty())
    ink.header(title, caption, QRectF(style.px(58), style.px(4), size.width() - style.px(70), style.px(22)));
  const std::array plots{plot_of(*this, &Transfer::Bin::gain_db, "Gain, dB", std::nullopt),
                         plot_of(*this, &Transfer::Bin::phase_deg, "Phase, °", DbRange{-180, 180}, 180),
                         plot_of(*this, &Transfer::Bin::coherence, "Coherence", DbRange{0, 1.02})};
  for (int index = 0; index < transfer_plots; ++index)
    plots.at(index).paint(ink, rect_of_plot(*this, index, size, style));
}

void TransferPlot::write(const Page& page, FigureFormat format, OutputFile& output) const {
  check_image_size(page.pixels.width(), page.pixels.height());
  const Style style = page.style();
  const QSize one = rect_of_plot(*this, 0, page.pixels, style).size();
  if (one.width() < style.px(110) || one.height() < style.px(64))
    throw UsageError(
        {Setting{"width"}, " and ", Setting{"height"}, " leave no room for three plots; make them larger."});
  write_page(page, format, "Transfer function", title, output,
             [&](QPainter& painter) { paint(painter, page.pixels, style); });
}

}  // namespace hopscope
