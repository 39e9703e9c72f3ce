#include "ui/figure/figure_painter.hpp"

#include <QFontMetricsF>
#include <QRegularExpression>

#include "engine/dsp/ticks.hpp"
#include "ui/figure/gap_overlay.hpp"
#include "ui/figure/waveform_painter.hpp"

namespace hopscope {
namespace {

// In pixels at 96 dpi.
constexpr double major_tick = 5;
constexpr double minor_tick = 2.5;
constexpr double label_pitch = 44;  ///< Between labels on a vertical axis.
constexpr double text_line = 14;

/// The pixel that holds this fraction of a length; the far edge counts as the last pixel.
int pixel_at(double fraction, int length) {
  return std::clamp(static_cast<int>(fraction * length + 1e-6), 0, length - 1);
}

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

/// Asks for more labels until an axis has three, where it is long enough for them.
template <class Make>
Axis with_three_labels(Make make, double room, bool is_long_enough) {
  const auto is_labelled = [](const Tick& tick) { return !tick.label.empty(); };
  Axis axis = make(room);
  for (int tries = 0; is_long_enough && tries < 6 && std::ranges::count_if(axis.ticks, is_labelled) < 3; ++tries)
    axis = make(room *= 1.2);
  return axis;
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
      time_ticks(layout_.panes[index], scene_.panes[index], index >= first_of_last_line);
      caption(index);
    }

    for (const PlacedRow& row : layout_.rows) {
      const std::vector<Tick> ticks = row.is_picture() ? frequency_axis_of(row).ticks : waveform(row);
      ink_.border(row.rect);
      const bool is_stacked = scene_.panes[row.pane].rows.size() > 1;
      const bool is_labelled = row.pane % scene_.columns == 0 || scene_.needs_own_axes();
      value_ticks(ticks, row.rect, Qt::LeftEdge, is_labelled, style_.px(is_stacked ? 3 : 6));
    }
    const std::vector<PlacedRow> pictures = layout_.rows_of(Row::Kind::picture);
    for (int index = 0; index < std::ssize(layout_.colour_bars); ++index) {
      const int left = layout_.panes[index].left() - layout_.panes.front().left();
      const Axis axis = frequency_axis_of(*std::ranges::find(pictures, index, &PlacedRow::pane));
      ink_.upright_text(QString::fromStdString(axis.title), left + style_.px(layout_.is_compact ? 8 : 12),
                        layout_.colour_bar);
      if (scene_.has_colour_bar) colour_bar(index);
    }
  }

 private:
  std::string settings_of(const Pane& pane) const {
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
                 QString("  ·  %1 kHz").arg(pane.input->recording->rate_hz() / 1000.0);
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
    ink_.text(pane.own_caption.empty() ? shortened(text, metrics, rect.width()) : display_text(pane.own_caption),
              QRectF(rect.left(), rect.top() - style_.px(18), rect.width(), style_.px(text_line)), Qt::AlignLeft,
              index == scene_.active_pane ? style_.accent : style_.ink);
    if (!pane.row_heading.empty())
      ink_.upright_text(shortened(display_text(pane.row_heading), metrics, rect.height()), rect.right() + style_.px(12),
                        rect);
  }

  int tick_length(const Tick& tick, bool labelled) const {
    return style_.px(labelled && !tick.label.empty() ? major_tick : minor_tick);
  }

  void time_ticks(const QRect& rect, const Pane& pane, bool labelled) {
    const QFontMetricsF metrics(style_.font());
    const auto& start = pane.input->info.start;
    const auto clock_s = scene_.appearance.clock_axis && start ? std::optional(start->seconds_of_day) : std::nullopt;
    const Axis axis =
        with_three_labels([&](double room) { return time_axis(scene_.view_of(pane), room, clock_s); },
                          rect.width() / metrics.horizontalAdvance('0') / 1.25, rect.width() > style_.px(240));

    const int line = style_.hairline();
    const int below = rect.bottom() + 1 + line;
    const bool has_right_neighbour = !pane.own && rect.right() < layout_.panes[scene_.columns - 1].left();
    for (const Tick& tick : axis.ticks) {
      const int x = rect.left() + pixel_at(tick.fraction, rect.width());
      ink_.painter().fillRect(x - line / 2, below, line, tick_length(tick, labelled), style_.faint_ink);

      const QString label = QString::fromStdString(tick.label);
      const double half = metrics.horizontalAdvance(label) / 2 + 1;
      const bool meets_neighbour = has_right_neighbour && x + half > rect.right() - style_.px(4);
      if (!labelled || label.isEmpty() || meets_neighbour) continue;
      ink_.text(label, QRectF(x + 0.5 - half, below + style_.px(6), 2 * half, style_.px(text_line)), Qt::AlignHCenter,
                style_.ink);
    }
    if (!labelled) return;
    ink_.text(QString::fromStdString(axis.title),
              QRectF(rect.left(), below + style_.px(layout_.is_compact ? 21 : 23), rect.width(), style_.px(text_line)),
              Qt::AlignHCenter, style_.ink);
  }

  /// Labels stay within `overhang` of the axis's ends, which keeps those of stacked rows apart.
  void value_ticks(const std::vector<Tick>& ticks, const QRect& beside, Qt::Edge edge, bool labelled, int overhang) {
    const int line = style_.hairline();
    const bool on_left = edge == Qt::LeftEdge;
    const int half_text = style_.px(6);
    const int text_width = style_.px(64);
    const int text_left = on_left ? beside.left() - style_.px(9) - text_width : beside.right() + style_.px(9);
    labelled = labelled && beside.height() + 2 * overhang >= 4 * half_text;

    for (const Tick& tick : ticks) {
      const int y = beside.bottom() - pixel_at(tick.fraction, beside.height());
      const int length = tick_length(tick, labelled);
      const int left = on_left ? beside.left() - line - length : beside.right() + 1 + line;
      ink_.painter().fillRect(left, y - line / 2, length, line, style_.faint_ink);

      if (!labelled || tick.label.empty()) continue;
      const int middle = std::clamp(y, beside.top() + half_text - overhang, beside.bottom() - half_text + overhang);
      ink_.text(QString::fromStdString(tick.label).replace('-', "−"),
                QRectF(text_left, middle - half_text + 0.5, text_width, 2 * half_text),
                on_left ? Qt::AlignRight : Qt::AlignLeft, style_.ink);
    }
  }

  double labels_that_fit(const QRect& beside) const { return beside.height() / (label_pitch * style_.scale); }

  Axis frequency_axis_of(const PlacedRow& row) const {
    const Viewport& view = scene_.view_of(scene_.panes[row.pane]);
    const auto make = [&](double room) {
      return scene_.appearance.note_axis ? note_axis(view, room, scene_.appearance.a4_hz) : frequency_axis(view, room);
    };
    return vertical_axis(make, row.rect);
  }

  template <class Make>
  Axis vertical_axis(Make make, const QRect& beside) const {
    return with_three_labels(make, std::max(2.0, labels_that_fit(beside)), beside.height() > style_.px(90));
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

  /// Returns the ticks of its axis, which follows the largest sample in view.
  std::vector<Tick> waveform(const PlacedRow& row) {
    ink_.trace_plate(row.rect);
    const Trace* trace = trace_for(row);
    if (trace == nullptr) return {};
    paint_waveform(ink_, RowView::of(scene_, row, style_), *trace);

    const double full_scale = full_scale_of(*trace);
    const std::string end = QString::number(full_scale, 'g', 2).toStdString();
    const bool has_room_for_zero = row.rect.height() > style_.px(3 * text_line);
    return {{.value = -full_scale, .fraction = 0, .label = '-' + end},
            {.value = 0, .fraction = 0.5, .label = has_room_for_zero ? "0" : ""},
            {.value = full_scale, .fraction = 1, .label = end}};
  }

  void colour_bar(int pane) {
    const QRect& bar = layout_.colour_bars[pane];
    const Palette& palette = scene_.palette();
    const int colours = static_cast<int>(palette.size());
    QImage strip(bar.size(), QImage::Format_RGB32);
    for (int y = 0; y < bar.height(); ++y) {
      const QRgb colour = palette.at(colours - 1 - (colours * y + colours / 2) / bar.height());
      std::fill_n(reinterpret_cast<QRgb*>(strip.scanLine(y)), bar.width(), colour);
    }
    ink_.painter().drawImage(bar, strip);
    ink_.border(bar);

    const DbRange& range = painting_.ranges[pane];
    const Axis axis = vertical_axis(
        [&](double room) {
          return Axis{"", linear_ticks(range.low, range.high, room)};
        },
        bar);
    value_ticks(axis.ticks, bar, Qt::RightEdge, true, style_.px(6));
    ink_.upright_text(QString::fromStdString(scene_.level_label(scene_.panes[pane])),
                      bar.right() + style_.px(layout_.is_compact ? 48 : 51), bar);
  }

  Ink& ink_;
  const Painting& painting_;
  const Scene& scene_;
  const FigureLayout& layout_;
  const Style& style_;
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
    for (const auto& overlay : painting.overlays) overlay->paint(ink, RowView::of(painting.scene, row, painting.style));
    painter.restore();
  }
}

}  // namespace hopscope
