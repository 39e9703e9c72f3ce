#include "ui/figure/figure_layout.hpp"

#include <algorithm>
#include <numeric>

#include "engine/api/pictures.hpp"
#include "ui/figure/spacing.hpp"

namespace hopscope {
namespace {

/// The pictures share what the other rows leave.
void stack_rows(const Pane& pane, int pane_index, const QRect& rect, const Spacing& spacing,
                std::vector<PlacedRow>& rows) {
  constexpr int most_loose_pictures = 8;
  const int pictures = pane.picture_count();
  const int gap = pictures > most_loose_pictures ? spacing.tight_row_gap : spacing.row_gap;
  const int shared_height = rect.height() - spacing.fixed_height(pane) + gap;

  int top = rect.top();
  int picture = 0;
  for (const Row& row : pane.rows) {
    int height = spacing.height_of(row);
    // Each gap lies above its row, but for the waveform's.
    if (row.kind != Row::Kind::waveform && picture > 0) top += row.is_picture() ? gap : spacing.gap_of(row);
    if (row.is_picture()) {
      // Each border is rounded by itself, so that the rounding does not add up.
      height = (picture + 1) * shared_height / pictures - picture * shared_height / pictures - gap;
      ++picture;
    }
    rows.push_back({row, pane_index, QRect(rect.left(), top, rect.width(), height)});
    top += height + (row.kind == Row::Kind::waveform ? spacing.row_gap : 0);
  }
}

/// In a grid. Every line of panes gets the same height for its pictures, whatever other rows it has.
void place_panes(const Scene& scene, const QRect& area, const Spacing& spacing, FigureLayout& layout) {
  const int pane_count = static_cast<int>(scene.panes.size());
  const int line_count = static_cast<int>(ceil_div(pane_count, scene.columns));
  // A pitch is the distance from one pane to the next, and so includes a gap.
  const int column_pitch = (area.width() + spacing.column_gap) / scene.columns;
  const int pictures_pitch = (area.height() - spacing.fixed_height(scene) + spacing.pane_gap) / line_count;

  int line_top = area.top();
  for (int index = 0; index < pane_count; ++index) {
    const Pane& pane = scene.panes[index];
    const int column = index % scene.columns;
    const int line_pitch = pictures_pitch + spacing.fixed_height(pane);
    const QRect with_caption(area.left() + column * column_pitch, line_top, column_pitch - spacing.column_gap,
                             line_pitch - spacing.pane_gap);
    layout.panes.push_back(with_caption.adjusted(0, spacing.caption_height, 0, 0));
    stack_rows(pane, index, layout.panes.back(), spacing, layout.rows);
    if (column == scene.columns - 1) line_top += line_pitch;
  }
}

/// In the top margin. A compact figure's starts at the paper's edge, and any other's above the panes.
QRect header_of(QSize size, const Spacing& spacing, const Style& style) {
  const QRect margin(0, 0, size.width(), spacing.margins.top() - spacing.headings - spacing.legend_height);
  if (spacing.is_compact) return margin.adjusted(style.px(4), style.px(1), -style.px(4), style.px(1) - style.px(6));
  return margin.adjusted(spacing.margins.left(), style.px(4), -style.px(12), style.px(4) - style.px(9));
}

/// As high as the pictures: one to the right of all panes, or one beside each pane that needs its own.
void place_colour_bars(const Scene& scene, const QRect& area, const Spacing& spacing, const Style& style,
                       FigureLayout& layout) {
  const int gap = style.px(layout.is_compact ? 6 : 10);
  const int width = scene.has_colour_bar ? style.px(layout.is_compact ? 9 : 14) : 0;
  const bool are_own = scene.has_own_bars();
  for (int index = 0; index < (are_own ? std::ssize(layout.panes) : 1); ++index) {
    const QRect pictures = layout.pictures_span(are_own ? std::optional(index) : std::nullopt);
    const int top = pictures.top();
    const int height = pictures.height();
    const int right_edge = (are_own ? pictures : area).right() + 1 + spacing.headings;
    layout.colour_bars.emplace_back(right_edge + gap + spacing.histogram_width, top, width, height);
    if (index > 0 && index != scene.active_pane) continue;
    layout.colour_bar = layout.colour_bars.back();
    layout.histogram = {right_edge + style.px(4), top, spacing.histogram_width, height};
  }
}

Signal signal_of(const Scene& scene, const PlacedRow& row) {
  return Signal::of(scene.panes[row.pane].input->recording, row.channel);
}

}  // namespace

FigureLayout FigureLayout::of(const Scene& scene, QSize size, const Style& style, Framing framing) {
  if (scene.panes.empty()) return {};
  const Spacing spacing = Spacing::of(scene, size, style, framing);
  const QRect area = QRect({}, size).marginsRemoved(spacing.margins);

  FigureLayout layout{.is_compact = spacing.is_compact || framing == Framing::screen};
  place_panes(scene, area, spacing, layout);
  if (std::ranges::any_of(layout.rows, [](const PlacedRow& row) { return row.rect.isEmpty(); })) return {};
  if (framing == Framing::bare) return layout;

  layout.header = header_of(size, spacing, style);
  const int legend_top = area.top() - spacing.headings - spacing.legend_height - style.px(4);
  layout.legend = {layout.header.left(), legend_top, area.right() + 1 - layout.header.left(), spacing.legend_height};
  place_colour_bars(scene, area, spacing, style, layout);
  return layout;
}

QRect FigureLayout::span() const { return std::accumulate(panes.begin(), panes.end(), QRect(), std::bit_or()); }

QRect FigureLayout::pictures_span(std::optional<int> pane) const {
  QRect span;
  for (const PlacedRow& row : rows) {
    if (row.is_picture() && row.pane == pane.value_or(row.pane)) span |= row.rect;
  }
  return span;
}

std::vector<PlacedRow> FigureLayout::rows_of(Row::Kind kind) const {
  std::vector<PlacedRow> found;
  std::ranges::copy_if(rows, std::back_inserter(found), [&](const PlacedRow& row) { return row.kind == kind; });
  return found;
}

std::vector<QRect> FigureLayout::waveform_spans() const {
  std::vector<QRect> spans(panes.size());
  for (const PlacedRow& row : rows_of(Row::Kind::waveform)) spans[row.pane] |= row.rect;
  std::erase(spans, QRect());
  return spans;
}

std::optional<std::size_t> FigureLayout::row_at(QPointF position) const {
  const auto found =
      std::ranges::find_if(rows, [&](const PlacedRow& row) { return QRectF(row.rect).contains(position); });
  if (found == rows.end()) return std::nullopt;
  return found - rows.begin();
}

std::vector<PictureRequest> FigureLayout::picture_requests(const Scene& scene) const {
  std::vector<PictureRequest> requests;
  for (const PlacedRow& row : rows_of(Row::Kind::picture)) {
    const Pane& pane = scene.panes[row.pane];
    const Settings settings{.analysis = pane.analysis, .view = scene.view_of(pane), .appearance = scene.appearance};
    PictureRequest& request = requests.emplace_back(
        api::picture_request(*pane.input, row.channel, settings, row.rect.width(), row.rect.height(),
                             is_bare() ? Interpolation::none : Interpolation::smooth));
    request.minus = pane.subtrahend(row.channel);
    request.calibration = pane.level_scale().calibration;
    if (pane.against) request.against = pane.against->for_channel(row.channel).signal;
  }
  return requests;
}

std::vector<TraceRequest> FigureLayout::trace_requests(const Scene& scene) const {
  std::vector<TraceRequest> requests;
  for (const PlacedRow& row : rows_of(Row::Kind::waveform)) {
    const Pane& pane = scene.panes[row.pane];
    const Viewport& view = scene.view_of(pane);
    requests.push_back(
        {.signal = signal_of(scene, row), .start_s = view.start_s, .end_s = view.end_s, .width_px = row.rect.width()});
    const FrequencyAxis axis = pane.frequencies();
    const Band wanted = scene.waveform.band.value_or(Band{view.bottom_hz(), view.high_hz});
    const Band band{axis.clamp(wanted.low_hz), axis.clamp(wanted.high_hz)};
    const bool wants_band = scene.waveform.band_only || scene.waveform.band;
    if (axis.is_complex || (wants_band && !axis.lies_within(band.low_hz, band.high_hz))) requests.back().band = band;
    if (axis.is_complex) requests.back().of_iq = scene.waveform.of_iq;
  }
  return requests;
}

QRectF RowMap::rect_of(const Box& box) const {
  constexpr double beyond_px = 50;
  const auto x = [&](double seconds) {
    return std::clamp(x_of(seconds), rect.left() - beyond_px, rect.right() + beyond_px);
  };
  const auto y = [&](double hz) { return std::clamp(y_of(hz), rect.top() - beyond_px, rect.bottom() + beyond_px); };
  return {QPointF(x(box.start_s), y(box.high_hz)), QPointF(x(box.end_s), y(box.low_hz))};
}

}  // namespace hopscope
