#pragma once

#include "ui/figure/figure_layout.hpp"
#include "ui/figure/ink.hpp"

namespace hopscope {

/// A row with all that is around it. It refers to a scene and a layout, and must not outlive them.
struct RowView {
  const Scene& scene;
  const Pane& pane;
  const PlacedRow& row;
  const Style& style;

  static RowView of(const Scene& scene, const PlacedRow& row, const Style& style) {
    return {scene, scene.panes.at(row.pane), row, style};
  }
  const Viewport& viewport() const { return scene.view_of(pane); }
  RowMap map() const { return {row.rect, viewport()}; }
  /// As RowMap's. A waveform has no frequencies, so there the box runs past its top and bottom.
  QRectF rect_of(const Box& box) const;
  /// For lines across the row: white or black on a picture, and ink on a waveform, which lies on paper.
  QColor line_colour(int alpha) const;
  /// How near the pointer must be to a line to be on it, in device pixels.
  double grip_px() const { return 5 * style.scale; }
};

/// What lies under the pointer.
struct Hit {
  std::optional<LabelId> label;  ///< A label that a click would choose.
  Qt::Edges edges;               ///< The selection's edges that a drag would move. All four move it whole.
};

constexpr Qt::Edges all_edges = Qt::LeftEdge | Qt::RightEdge | Qt::TopEdge | Qt::BottomEdge;

/// Something that lies on the rows. It is asked about every row, and decides which ones it concerns.
class Overlay {
 public:
  virtual ~Overlay() = default;

  /// The painter is clipped to the row.
  virtual void paint(Ink& ink, const RowView& view) const = 0;
  virtual std::optional<Hit> hit_test(const RowView& /*view*/, QPointF /*position*/) const { return std::nullopt; }
};

/// Bottom first.
using Overlays = std::vector<std::unique_ptr<Overlay>>;

/// Those that belong to a figure, and so are exported: gaps, labels, tiers, and the channels' names.
Overlays figure_overlays();

}  // namespace hopscope
