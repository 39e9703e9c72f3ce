#pragma once

#include <QString>

#include "ui/figure/ink.hpp"
#include "ui/figure/name_colours.hpp"
#include "ui/figure/overlay.hpp"

namespace hopscope {

/// Which of a picture's labels are drawn, and where, in pixels from the row's top left corner.
///
/// Where their boxes would hide the picture, only some are drawn, the newest first, and a strip along the top shows
/// how dense they all are. A label with room around it is always drawn.
struct LabelPlacement {
  struct Box {
    QRectF rect;
    LabelEntry entry;
    QColor colour = {};  ///< Its name's.
  };

  std::vector<Box> boxes;
  std::map<QRgb, std::vector<Chip>> names;  ///< By colour. Those that would overlap wait for a closer zoom.
  std::size_t labels_in_view = 0;
  std::vector<int> density;  ///< Labels at each pixel across. Empty unless some were left out.

  /// The pane must have labels. It takes time in proportion to their number.
  static LabelPlacement of(const RowView& view, const NameColours& colours);
};

/// The picture that a label belongs on: its own channel's, or the only one where channels are not stacked.
Channel channel_of(const Label& label, const std::vector<Channel>& stacked);

}  // namespace hopscope
