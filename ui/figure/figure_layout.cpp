#include "ui/figure/figure_layout.hpp"

#include <algorithm>
#include <numeric>

#include "engine/dsp/ticks.hpp"

namespace hopscope {
namespace {

/// The widest number that the frequency axis may get, in pixels at 96 dpi.
double widest_label_px(const Scene& scene) {
  constexpr double digit_px = 7.7;
  std::size_t characters =
      scene.appearance.note_axis || !std::ranges::all_of(scene.panes.front().rows, &Row::is_picture) ? 5 : 2;
  for (const Pane* pane : {&scene.panes.front(), &scene.panes.back()}) {
    for (const double room : {3.0, 6.0, 12.0}) {
      for (const Tick& tick : frequency_axis(scene.view_of(*pane), room).ticks)
        characters = std::max(characters, tick.label.size());
    }
  }
  return digit_px * static_cast<double>(characters);
}

/// In pixels at 96 dpi.
QMarginsF margins_for(const Scene& scene, double width_px, Framing framing, bool is_compact) {
  const int header_lines = (scene.title.empty() ? 0 : 1) + (scene.caption && scene.caption->empty() ? 0 : 1);
  if (is_compact) return {26 + widest_label_px(scene), 7.0 + 15 * header_lines, scene.has_colour_bar ? 70.0 : 14.0, 38};

  constexpr double settings_px = 600;
  constexpr double letter_px = 8;
  const double title_px = std::max(300.0, letter_px * static_cast<double>(scene.title.size()));
  const bool has_two_lines = framing == Framing::figure && width_px < settings_px + title_px && header_lines == 2;
  return {74, header_lines == 0 ? 12.0 : (has_two_lines ? 46.0 : 30.0), scene.has_colour_bar ? 84.0 : 24.0, 44};
}

/// Lengths in device pixels. A bare figure has none of them.
struct Spacing {
  QMargins margins;
  int pane_gap = 0;
  int column_gap = 0;
  int caption = 0;
  int row_gap = 0;
  int tight_row_gap = 0;  ///< Between the rows of many channels.
  int waveform = 0;
  int track = 0;
  int tier = 0;
  int histogram = 0;
  int headings = 0;  ///< Above the columns of a grid, and to the right of its lines.
  bool is_compact = false;

  static Spacing of(const Scene& scene, QSize size, const Style& style, Framing framing) {
    if (framing == Framing::bare) return {};
    constexpr double compact_below_px = 560;
    const double width_px = size.width() / style.scale;
    const bool is_compact = framing == Framing::figure && width_px < compact_below_px;
    const int histogram = framing == Framing::screen ? style.px(24) : 0;
    const int headings = scene.panes.back().row_heading.empty() ? 0 : style.px(20);
    const QMargins margins = (margins_for(scene, width_px, framing, is_compact) * style.scale).toMargins() +
                             QMargins(0, headings, histogram + headings, 0);
    const int shared_gap = style.px(scene.needs_own_axes() ? 58 : 10);
    const auto& share = scene.waveform.share;
    return {.margins = margins,
            .pane_gap = style.px(10),
            .column_gap = scene.has_own_ranges() ? margins.left() + margins.right() : shared_gap,
            .caption = scene.panes.front().caption.empty() || headings > 0 ? 0 : style.px(20),
            .row_gap = style.px(8),
            .tight_row_gap = style.px(1),
            .waveform = share ? qRound(*share * size.height()) : std::min(style.px(72), size.height() / 6),
            .track = std::min(style.px(90), size.height() / 7),
            .tier = std::min(style.px(24), size.height() / 20),
            .histogram = histogram,
            .headings = headings,
            .is_compact = is_compact};
  }

  // Of a row that is no picture. Tiers stand close together.
  int height_of(const Row& row) const {
    return row.kind == Row::Kind::waveform ? waveform : (row.kind == Row::Kind::tier ? tier : track);
  }
  int gap_of(const Row& row) const { return row.kind == Row::Kind::tier && row.tier > 0 ? tight_row_gap : row_gap; }

  /// What a pane's other rows take from its pictures, with their gaps.
  int fixed_height(const Pane& pane) const {
    int height = 0;
    for (const Row& row : pane.rows) height += row.is_picture() ? 0 : height_of(row) + gap_of(row);
    return height;
  }

  /// Of all lines of panes.
  int fixed_height(const Scene& scene) const {
    int height = 0;
    for (std::size_t first = 0; first < scene.panes.size(); first += scene.columns)
      height += fixed_height(scene.panes[first]);
    return height;
  }

  /// Where many rows would leave the pictures under half of the height, the curves give way. Tiers hold text, and a
  /// waveform that the user has sized stays.
  void make_room(const Scene& scene, int height, int least_curve) {
    const bool waveform_gives_way = !scene.waveform.share;
    while (2 * fixed_height(scene) > height) {
      int& tallest = waveform_gives_way && waveform >= track ? waveform : track;
      if (tallest <= least_curve) return;
      --tallest;
    }
  }
};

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

Signal signal_of(const Scene& scene, const PlacedRow& row) {
  return Signal::of(scene.panes[row.pane].input->recording, row.channel);
}

}  // namespace

FigureLayout FigureLayout::of(const Scene& scene, QSize size, const Style& style, Framing framing) {
  if (scene.panes.empty()) return {};
  Spacing spacing = Spacing::of(scene, size, style, framing);
  const QRect area = QRect({}, size).marginsRemoved(spacing.margins);
  spacing.make_room(scene, area.height(), style.px(32));
  const int pane_count = static_cast<int>(scene.panes.size());
  const int line_count = static_cast<int>(ceil_div(pane_count, scene.columns));

  // Every line of panes gets the same height for its pictures.
  const int column_pitch = (area.width() + spacing.column_gap) / scene.columns;
  const int shared_pitch = (area.height() - spacing.fixed_height(scene) + spacing.pane_gap) / line_count;

  FigureLayout layout;
  int line_top = area.top();
  for (int index = 0; index < pane_count; ++index) {
    const Pane& pane = scene.panes[index];
    const int column = index % scene.columns;
    const int line_pitch = shared_pitch + spacing.fixed_height(pane);
    layout.panes.emplace_back(area.left() + column * column_pitch, line_top + spacing.caption,
                              column_pitch - spacing.column_gap, line_pitch - spacing.pane_gap - spacing.caption);
    stack_rows(pane, index, layout.panes.back(), spacing, layout.rows);
    if (column == scene.columns - 1) line_top += line_pitch;
  }
  if (std::ranges::any_of(layout.rows, [](const PlacedRow& row) { return row.rect.isEmpty(); })) return {};
  if (framing == Framing::bare) return layout;

  const int top = layout.rows_of(Row::Kind::picture).front().rect.top();
  const int height = layout.rows_of(Row::Kind::picture).back().rect.bottom() + 1 - top;
  const int header_left = spacing.is_compact ? style.px(4) : area.left();
  layout.is_compact = spacing.is_compact;
  layout.header = {header_left, style.px(spacing.is_compact ? 1 : 4),
                   size.width() - header_left - style.px(spacing.is_compact ? 4 : 12),
                   spacing.margins.top() - spacing.headings - style.px(spacing.is_compact ? 6 : 9)};
  for (int index = 0; index < (scene.has_own_ranges() ? pane_count : 1); ++index) {
    const int right = (scene.has_own_ranges() ? layout.panes[index] : area).right() + 1 + spacing.headings;
    layout.colour_bars.emplace_back(right + style.px(spacing.is_compact ? 6 : 10) + spacing.histogram, top,
                                    scene.has_colour_bar ? style.px(spacing.is_compact ? 9 : 14) : 0, height);
    if (index > 0 && index != scene.active_pane) continue;
    layout.colour_bar = layout.colour_bars.back();
    layout.histogram = {right + style.px(8), top, spacing.histogram, height};
  }
  return layout;
}

QRect FigureLayout::span() const { return std::accumulate(panes.begin(), panes.end(), QRect(), std::bit_or()); }

std::vector<PlacedRow> FigureLayout::rows_of(Row::Kind kind) const {
  std::vector<PlacedRow> found;
  std::ranges::copy_if(rows, std::back_inserter(found), [&](const PlacedRow& row) { return row.kind == kind; });
  return found;
}

std::optional<std::size_t> FigureLayout::row_at(QPointF position) const {
  const auto found =
      std::ranges::find_if(rows, [&](const PlacedRow& row) { return QRectF(row.rect).contains(position); });
  if (found == rows.end()) return std::nullopt;
  return found - rows.begin();
}

std::vector<PictureRequest> FigureLayout::picture_requests(const Scene& scene) const {
  const Appearance& look = scene.appearance;
  std::vector<PictureRequest> requests;
  for (const PlacedRow& row : rows_of(Row::Kind::picture)) {
    const Pane& pane = scene.panes[row.pane];
    requests.push_back(
        {.signal = signal_of(scene, row),
         .analysis = pane.analysis,
         .view = scene.view_of(pane),
         .width = row.rect.width(),
         .height = row.rect.height(),
         .background = look.subtract_background ? Background::subtract : Background::keep,
         .interpolation = look.interpolation.value_or(is_bare() ? Interpolation::none : Interpolation::smooth),
         .tilt_db = look.tilt_db,
         .minus = pane.subtrahend(row.channel),
         .summaries = pane.input->spec.timeline ? pane.input->summaries : nullptr,
         .calibration = pane.level_scale().calibration});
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
    const Band band{view.bottom_hz(), pane.frequencies().clamp(view.high_hz)};
    const bool leaves_out_some = !pane.frequencies().lies_within(band.low_hz, band.high_hz);
    if (scene.waveform.band_only && leaves_out_some) requests.back().band = band;
  }
  return requests;
}

std::vector<TrackWish> FigureLayout::track_wishes(const Scene& scene) const {
  const TrackLook& look = scene.appearance.tracks;
  std::vector<TrackWish> wishes;
  for (const PlacedRow& row : rows) {
    const Pane& pane = scene.panes[row.pane];
    for (const TrackKind kind : {TrackKind::pitch, TrackKind::intensity, TrackKind::peak, TrackKind::formants}) {
      if (is_bare() || !look.shows(kind) || row.kind != Row::kind_for(kind, look)) continue;
      const Viewport& view = scene.view_of(pane);
      const TrackWish wish{TrackRequest::of(signal_of(scene, row), kind, look.settings, pane.analysis),
                           {view.start_s, view.end_s},
                           row.rect.width()};
      if (std::ranges::count(wishes, wish) == 0) wishes.push_back(wish);
    }
  }
  return wishes;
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
