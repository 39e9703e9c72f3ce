#pragma once

#include <QMargins>

#include "ui/figure/figure_layout.hpp"

namespace hopscope {

/// The lengths from which a figure is laid out, in device pixels. A bare figure has none of them.
///
///     +----------------------- margins.top, with the header -----------------------+
///     |        caption                       caption                               |
///     |      +----------+                  +----------+                            |
///     |      | waveform |                  | waveform |                            |
///     |        row_gap       column_gap                      histogram, colour bar |
///     |      | picture  |                  | picture  |                            |
///     |      +----------+                  +----------+                            |
///     |        pane_gap, and then the next line of panes                           |
struct Spacing {
  QMargins margins;
  int pane_gap = 0;
  int column_gap = 0;
  int caption_height = 0;
  int row_gap = 0;
  int tight_row_gap = 0;    ///< Between tiers, and between the pictures of many channels.
  int waveform_height = 0;  ///< Of each channel's.
  int plot_height = 0;
  int tier_height = 0;
  int histogram_width = 0;
  int legend_height = 0;
  int headings = 0;  ///< Above the columns of a grid, and to the right of its lines.
  bool is_compact = false;

  static Spacing of(const Scene& scene, QSize size, const Style& style, Framing framing);

  // Of a row that is no picture. Pictures share what these leave.
  int height_of(const Row& row) const;
  int gap_of(const Row& row) const;
  /// Of all such rows of a pane, with their gaps.
  int fixed_height(const Pane& pane) const;
  /// The same of all lines of panes.
  int fixed_height(const Scene& scene) const;
};

}  // namespace hopscope
