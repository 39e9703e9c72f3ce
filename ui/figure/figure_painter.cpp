#include "ui/figure/figure_painter.hpp"

#include <fmt/format.h>
#include <QFontMetricsF>
#include <QRegularExpression>

#include "engine/dsp/format.hpp"
#include "engine/dsp/ticks.hpp"
#include "engine/picture/false_colour.hpp"
#include "ui/figure/axis_painter.hpp"
#include "ui/figure/gap_overlay.hpp"
#include "ui/figure/hue_scale.hpp"
#include "ui/figure/index_legend.hpp"
#include "ui/figure/time_axis.hpp"
#include "ui/figure/waveform_painter.hpp"

namespace hopscope {
namespace {

/// Settings that are too long lose what is in brackets, and then whole items from the end, but never part of a number.
QString shortened(QString text, const QFontMetricsF& metrics, double width) {
  if (metrics.horizontalAdvance(text) <= width) return text;
  static const QRegularExpression bracketed(R"( \([^()]*\))");
  static const QRegularExpression last_item(R"((,|  ·) [^,·]*$)");
  text.remove(bracketed);
  while (metrics.horizontalAdvance(text) > width && text.contains(last_item)) text.remove(last_item);
  if (metrics.horizontalAdvance(text) > width) text.remove(QRegularExpression(R"(^(size|hop) )"));
  return text;
}

/// The header, axes, waveforms and colour bar.
class FramePainter {
 public:
  FramePainter(Ink& ink, const Painting& painting)
      : ink_(ink), painting_(painting), scene_(painting.scene), layout_(painting.layout), style_(painting.style) {}

  void paint() {
    header();
    const int count = static_cast<int>(layout_.panes.size());
    const int first_of_last_line = (count - 1) / scene_.columns * scene_.columns;
    for (int index = 0; index < count; ++index) {
      time_ticks(layout_.panes[index], scene_.panes[index], index >= first_of_last_line || scene_.has_own_times());
      caption(index);
    }

    for (const PlacedRow& row : layout_.rows) {
      const std::vector<Tick> ticks = row.is_picture() ? frequency_axis_of(row).ticks : other_row(row);
      ink_.border(row.rect);
      const bool is_stacked = scene_.panes[row.pane].rows.size() > 1;
      const bool is_labelled = row.pane % scene_.columns == 0 || scene_.needs_own_axes();
      axes_.beside(ticks, row.rect, Qt::LeftEdge, is_labelled, style_.px(is_stacked ? 3 : 6));
    }
    frequency_titles();
    if (!layout_.legend.isEmpty()) legend();
    for (int index = 0; scene_.has_colour_bar && index < std::ssize(layout_.colour_bars); ++index) {
      const Pane& pane = scene_.panes[index];
      if (scene_.shows_indices(pane)) {
        paint_index_bars(axes_, layout_.colour_bars[index], pane.input->recording->rate_hz(), style_);
      } else {
        axes_.colour_bar(layout_.colour_bars[index], scene_.palette(), painting_.ranges[index],
                         scene_.level_label(pane));
      }
    }
  }

 private:
  void legend() {
    const Pane& first = scene_.panes.front();
    if (is_tint(scene_.hue()))
      return HueScale::of(scene_.hue(), first.against.has_value()).paint_legend(ink_, layout_.legend);
    if (std::ranges::any_of(scene_.panes, [this](const Pane& pane) { return scene_.shows_indices(pane); }))
      return paint_index_key(ink_, layout_.legend);
    const std::string shortest = format_duration(std::ceil(shortest_indexed_view_s(*first.input->recording)));
    ink_.text(QObject::tr("This is the level. Indices show in a view of %1 or more.").arg(shortest.c_str()),
              layout_.legend, Qt::AlignLeft, style_.faint_ink);
  }
  /// One for all panes, unless they have their own bands.
  void frequency_titles() {
    const std::vector<PlacedRow> pictures = layout_.rows_of(Row::Kind::picture);
    const bool are_own = scene_.has_own_bands();
    for (int index = 0; index < (are_own ? std::ssize(layout_.panes) : 1); ++index) {
      const int left = layout_.panes[index].left() - layout_.panes.front().left();
      const Axis axis = frequency_axis_of(*std::ranges::find(pictures, index, &PlacedRow::pane));
      ink_.upright_text(QString::fromStdString(axis.title), left + style_.px(layout_.is_compact ? 9 : 12),
                        layout_.pictures_span(are_own ? std::optional(index) : std::nullopt));
    }
  }
  std::string settings_of(const Pane& pane) const {
    if (scene_.shows_indices(pane)) return fmt::format("acoustic indices, size {}", IndexColumn::frame_samples);
    const double rate_hz = pane.input->recording->rate_hz();
    const double samples_per_pixel = scene_.view_of(pane).duration_s() * rate_hz / layout_.panes.front().width();
    return describe(pane.analysis, pane.analysis.hop_for(samples_per_pixel), rate_hz);
  }

  /// It comes first, since settings are shortened from their end.
  static QString expansion_of(const Pane& pane) {
    const double expansion = pane.input->info.time_base.expansion;
    return expansion == 1 ? QString() : QString("%1× time expansion undone  ·  ").arg(expansion);
  }

  void header() {
    const Pane& pane = scene_.panes.front();
    QString settings;
    if (scene_.caption) {
      settings = display_text(*scene_.caption);
    } else if (!pane.caption_has_settings) {
      settings = expansion_of(pane) +
                 QString::fromStdString(scene_.shared_settings.empty() ? settings_of(pane) : scene_.shared_settings) +
                 "  ·  " + QString::fromStdString(format_rate(pane.input->recording->rate_hz()));
    }

    const QString title = display_text(scene_.title);
    QRectF title_box = layout_.header;
    QRectF settings_box = layout_.header;
    const bool has_two_lines = title_box.height() > style_.px(26);
    if (has_two_lines) {
      title_box.setHeight(title_box.height() / 2);
      settings_box.setTop(title_box.bottom());
    } else {
      // The title takes what the settings leave, but at least a third.
      const double left_over =
          title_box.width() - QFontMetricsF(style_.font()).horizontalAdvance(settings) - style_.px(20);
      const double wanted = QFontMetricsF(style_.font(12, true)).horizontalAdvance(title) + 1;
      title_box.setWidth(
          std::min(wanted, std::max(settings.isEmpty() ? title_box.width() : left_over, title_box.width() / 3)));
      settings_box.setLeft(title_box.right() + (title.isEmpty() ? 0 : style_.px(18)));
    }
    ink_.text(title, title_box, Qt::AlignLeft, style_.ink, true);
    if (!scene_.caption) settings = shortened(settings, QFontMetricsF(style_.font()), settings_box.width());
    ink_.text(settings, settings_box, Qt::AlignLeft, style_.faint_ink);
  }

  void caption(int index) {
    const Pane& pane = scene_.panes[index];
    const QRect& rect = layout_.panes[index];
    const QFontMetricsF metrics(style_.font());
    const QString text = display_text(pane.caption) +
                         (pane.caption_has_settings ? expansion_of(pane) + display_text(settings_of(pane)) : QString());
    QRectF line(rect.left(), rect.top() - style_.px(18), rect.width(), style_.px(AxisPainter::text_line));
    const bool is_on_screen = scene_.active_pane >= 0;
    if (pane.letter != 0) {
      ink_.text(QChar(pane.letter), line, Qt::AlignLeft,
                is_on_screen ? style_.side_colour(pane.letter - 'A') : style_.ink, true);
      line.setLeft(line.left() + style_.px(17));
    }
    ink_.text(pane.own_caption.empty() ? shortened(text, metrics, line.width()) : display_text(pane.own_caption), line,
              Qt::AlignLeft, is_on_screen && index != scene_.active_pane ? style_.faint_ink : style_.ink);
    if (!pane.row_heading.empty())
      ink_.upright_text(shortened(display_text(pane.row_heading), metrics, rect.height()), rect.right() + style_.px(12),
                        rect);
  }

  void time_ticks(const QRect& rect, const Pane& pane, bool labelled) {
    using Labels = AxisPainter::Labels;
    const auto make = [&](double room) {
      return time_axis_for(*pane.input, scene_.view_of(pane), scene_.appearance.clock_axis, room);
    };
    const bool has_right_neighbour = !scene_.has_own_bands() && rect.right() < layout_.panes[scene_.columns - 1].left();
    axes_.below(axes_.across(make, rect), rect,
                labelled ? (has_right_neighbour ? Labels::not_at_right_end : Labels::all) : Labels::none);
  }

  Axis frequency_axis_of(const PlacedRow& row) const {
    const Viewport& view = scene_.view_of(scene_.panes[row.pane]);
    const auto make = [&](double room) {
      return scene_.appearance.note_axis ? note_axis(view, room, scene_.appearance.a4_hz) : frequency_axis(view, room);
    };
    return axes_.upward(make, row.rect);
  }

  const Trace* trace_for(const PlacedRow& row) const {
    const Signal signal{.recording = scene_.panes[row.pane].input->recording, .channel = row.channel};
    const std::vector<Trace>& traces = painting_.traces;
    for (std::size_t offset = 0; offset < traces.size(); ++offset) {
      const Trace& trace = traces[(row.pane + offset) % traces.size()];
      if (trace.request.signal.same_source(signal)) return &trace;
    }
    return nullptr;
  }

  /// Paints its ground and its name, and returns the ticks of its axis.
  std::vector<Tick> other_row(const PlacedRow& row) {
    ink_.trace_plate(row.rect);
    if (row.kind == Row::Kind::waveform) return waveform(row);
    const bool has_margin = row.pane % scene_.columns == 0 || scene_.needs_own_axes();
    if (row.kind == Row::Kind::tier) {
      const int width = std::min(row.rect.left(), style_.px(scene_.needs_own_axes() ? 56 : 72));
      const QRectF margin(row.rect.left() - width, row.rect.top(), width - style_.px(6), row.rect.height());
      if (has_margin)
        ink_.text(display_text(scene_.panes[row.pane].tiers.at(row.tier).name), margin, Qt::AlignRight,
                  style_.faint_ink);
      return {};
    }
    const Axis axis =
        axes_.upward([&](double room) { return row.axis(RowView::of(scene_, row, style_), room); }, row.rect);
    if (row.pane == 0)
      ink_.upright_text(QString::fromStdString(axis.title), style_.px(layout_.is_compact ? 8 : 12), row.rect);
    return axis.ticks;
  }

  /// Returns the ticks of its axis, which follows the largest sample in view.
  std::vector<Tick> waveform(const PlacedRow& row) {
    const Trace* trace = trace_for(row);
    if (trace == nullptr) return {};
    if (trace->pixels.empty()) {
      ink_.text(QObject::tr("Zoom in to see the waveform"), row.rect, Qt::AlignHCenter, style_.faint_ink);
      return {};
    }

    // One scale for all in one unit, so that channels can be compared and panes can share the axis.
    const std::string unit = trace->request.signal.unit();
    double full_scale = 0;
    for (const Trace& any : painting_.traces) {
      if (!any.pixels.empty() && any.request.signal.unit() == unit && any.request.of_iq == trace->request.of_iq)
        full_scale = std::max(full_scale, full_scale_of(any));
    }
    paint_waveform(ink_, RowView::of(scene_, row, style_), *trace, full_scale);
    return waveform_ticks(*trace, full_scale, row.rect.height() > style_.px(3 * AxisPainter::text_line));
  }

  Ink& ink_;
  const Painting& painting_;
  const Scene& scene_;
  const FigureLayout& layout_;
  const Style& style_;
  AxisPainter axes_{ink_, layout_.is_compact};
};

}  // namespace

void paint_figure(QPainter& painter, const Painting& painting, const std::function<void()>& draw_pictures) {
  painter.fillRect(QRect({}, painting.size), painting.style.paper);
  if (painting.layout.empty()) return;
  draw_pictures();
  if (painting.layout.is_bare()) {
    for (const PlacedRow& row : painting.layout.rows)
      cover_gaps(painter, RowView::of(painting.scene, row, painting.style));
    return;
  }

  Ink ink(painter, painting.style);
  FramePainter(ink, painting).paint();
  for (const PlacedRow& row : painting.layout.rows) {
    painter.save();
    painter.setClipRect(row.rect, Qt::IntersectClip);
    const RowView view = RowView::of(painting.scene, row, painting.style);

    for (const auto& overlay : painting.overlays) overlay->paint(ink, view);
    painter.restore();
  }
}

}  // namespace hopscope
