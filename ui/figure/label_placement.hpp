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
  /// Where each of the labels lies across the row, drawn or not.
  struct Extents {
    struct Extent {
      const Label* label = nullptr;
      float left = -1;  ///< Negative for one that is not in view.
      float right = -1;
    };
    LabelSnapshot labels;  ///< Keeps the pointers valid.
    std::vector<Tier> tiers;
    std::vector<Extent> of_labels;
  };
  Extents extents = {};

  /// `earlier` is of the same view before an edit, and spares looking into each label again.
  static LabelPlacement of(const RowView& view, const NameColours& colours, Extents earlier = {});
};

/// The picture that a label belongs on: its own channel's, or the only one where channels are not stacked.
Channel channel_of(const Label& label, const std::vector<Channel>& stacked);

}  // namespace hopscope
