#pragma once

#include <list>

#include "ui/figure/label_placement.hpp"

namespace hopscope {

/// Labels on the pictures. It keeps their placement, so that a repaint costs the same for any number of labels.
/// One thread at a time may use it.
class LabelOverlay final : public Overlay {
 public:
  void paint(Ink& ink, const RowView& view) const override;
  /// The smallest drawn label there, so that one inside another can be reached.
  std::optional<Hit> hit_test(const RowView& view, QPointF position) const override;

 private:
  /// What a placement depends on. The cells of a sweep have it all in common.
  struct RowKey {
    const LabelList* labels;
    Viewport view;
    QSize size;
    Channel channel;
    int picture_count;
    FrequencyAxis frequencies;
    double scale;
    QColor first_colour;
    bool operator==(const RowKey&) const = default;
  };

  const LabelPlacement& placement_for(const RowView& view) const;

  struct Known {
    RowKey key;
    std::weak_ptr<const LabelList> labels;  ///< Once they are gone, others may get their address.
    LabelPlacement placement;
  };
  mutable std::list<Known> known_;
};

}  // namespace hopscope
