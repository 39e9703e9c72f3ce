#include "ui/figure/spacing.hpp"

#include <algorithm>

#include "engine/dsp/ticks.hpp"

// The lengths that are written out here are pixels at 96 dpi. Style::px makes device pixels of them.
namespace hopscope {
namespace {

/// Of the widest number that the frequency axis may get.
double widest_label_px(const Scene& scene) {
  constexpr double digit_px = 7.7;
  const bool has_other_rows = !std::ranges::all_of(scene.panes.front().rows, &Row::is_picture);
  std::size_t characters = scene.appearance.note_axis || has_other_rows ? 5 : 2;
  for (const Pane& pane : scene.panes) {
    for (const double room : {3.0, 6.0, 12.0}) {
      for (const Tick& tick : frequency_axis(scene.view_of(pane), room).ticks)
        characters = std::max(characters, tick.label.size());
    }
  }
  return digit_px * static_cast<double>(characters);
}

/// The header holds a title and the settings. Either may be left out.
int header_parts_of(const Scene& scene) {
  const bool has_settings = scene.caption ? !scene.caption->empty() : !scene.panes.front().caption_has_settings;
  return (scene.title.empty() ? 0 : 1) + (has_settings ? 1 : 0);
}

/// Each holds its text and no more.
QMarginsF compact_margins(const Scene& scene) {
  const double left_px = 26 + widest_label_px(scene);
  const double top_px = 7 + 15 * header_parts_of(scene);
  const double right_px = scene.has_colour_bar ? 70 : 14;
  constexpr double bottom_px = 38;
  return {left_px, top_px, right_px, bottom_px};
}

/// A radio's frequencies have more digits than those of sound.
double left_margin_px(const Scene& scene, double for_sound_px) {
  const auto is_of_radio = [](const Pane& pane) {
    return pane.frequencies().is_complex || pane.frequencies().highest_hz >= 1e6;
  };
  return std::ranges::any_of(scene.panes, is_of_radio) ? 90 : for_sound_px;
}

/// They never depend on the view, and leave the picture all that they can.
QMarginsF screen_margins(const Scene& scene) { return {left_margin_px(scene, 66), 26, 71, 40}; }

QMarginsF usual_margins(const Scene& scene, double width_px) {
  constexpr double settings_px = 600;
  constexpr double letter_px = 8;
  const double title_px = std::max(300.0, letter_px * static_cast<double>(scene.title.size()));
  const bool needs_two_lines = header_parts_of(scene) == 2 && width_px < settings_px + title_px;

  double top_px = header_parts_of(scene) == 0 ? 12 : 30;
  if (needs_two_lines) top_px = 46;
  const double left_px = left_margin_px(scene, 74);
  const double right_px = scene.has_colour_bar ? 84 : 24;
  constexpr double bottom_px = 44;
  return {left_px, top_px, right_px, bottom_px};
}

/// Where many rows would leave the pictures under half of the height, waveforms and plots get lower. Tiers hold text
/// and stay as they are, and so does a waveform that the user has sized.
void make_room_for_pictures(Spacing& spacing, const Scene& scene, int height, int least_row_height) {
  while (2 * spacing.fixed_height(scene) > height) {
    const bool lowers_waveform = !scene.waveform.share && spacing.waveform_height >= spacing.plot_height;
    int& tallest = lowers_waveform ? spacing.waveform_height : spacing.plot_height;
    if (tallest <= least_row_height) return;
    --tallest;
  }
}

}  // namespace

Spacing Spacing::of(const Scene& scene, QSize size, const Style& style, Framing framing) {
  if (framing == Framing::bare) return {};
  constexpr double compact_below_px = 560;
  constexpr double least_for_two_numbers_px = 19;
  const double width_px = size.width() / style.scale;
  const auto& waveform_share = scene.waveform.share;
  const int waveforms = std::max<int>(1, std::ranges::count(scene.panes.front().rows, Row::Kind::waveform, &Row::kind));
  const int all_waveforms_height = waveform_share ? qRound(*waveform_share * size.height())
                                                  : std::min(style.px(36 + 36 * waveforms), size.height() / 6);
  Spacing spacing{.pane_gap = style.px(10),
                  .row_gap = style.px(8),
                  .tight_row_gap = style.px(1),
                  .waveform_height = std::max(waveform_share ? 1 : style.px(least_for_two_numbers_px),
                                              all_waveforms_height / waveforms),
                  .plot_height = std::min(style.px(90), size.height() / 7),
                  .tier_height = std::min(style.px(24), size.height() / 20),
                  .histogram_width = framing == Framing::screen ? style.px(16) : 0,
                  .legend_height = scene.hue() != Hue::level && scene.has_colour_bar ? style.px(17) : 0,
                  .headings = scene.panes.back().row_heading.empty() ? 0 : style.px(20),
                  .is_compact = framing == Framing::figure &&
                                width_px / (scene.has_own_bands() ? scene.columns : 1) < compact_below_px};

  QMarginsF for_text = spacing.is_compact ? compact_margins(scene) : usual_margins(scene, width_px);
  if (framing == Framing::screen) for_text = screen_margins(scene);
  spacing.margins = (for_text * style.scale).toMargins() + QMargins(0, spacing.headings + spacing.legend_height,
                                                                    spacing.histogram_width + spacing.headings, 0);

  // Between panes there is room for an axis if each needs its own, and for a colour bar likewise.
  spacing.column_gap = style.px(scene.needs_own_axes() ? 58 : 10);
  if (scene.has_own_bands()) spacing.column_gap = spacing.margins.left() + style.px(8);
  if (scene.has_own_bars()) spacing.column_gap = spacing.margins.left() + spacing.margins.right();
  if (scene.joins_panes) spacing.pane_gap = scene.has_own_times() ? spacing.margins.bottom() : style.px(4);

  const Pane& first = scene.panes.front();
  if ((first.letter != 0 || !first.caption.empty()) && spacing.headings == 0) spacing.caption_height = style.px(20);

  make_room_for_pictures(spacing, scene, size.shrunkBy(spacing.margins).height(), style.px(32));
  return spacing;
}

int Spacing::height_of(const Row& row) const {
  if (row.kind == Row::Kind::waveform) return waveform_height;
  return row.kind == Row::Kind::tier ? tier_height : plot_height;
}

int Spacing::gap_of(const Row& row) const {
  const bool follows_a_tier = row.kind == Row::Kind::tier && row.tier > 0;
  return follows_a_tier ? tight_row_gap : row_gap;
}

int Spacing::fixed_height(const Pane& pane) const {
  int height = 0;
  for (const Row& row : pane.rows) height += row.is_picture() ? 0 : height_of(row) + gap_of(row);
  return height;
}

int Spacing::fixed_height(const Scene& scene) const {
  int height = 0;
  for (std::size_t first = 0; first < scene.panes.size(); first += scene.columns)
    height += fixed_height(scene.panes[first]);
  return height;
}

}  // namespace hopscope
