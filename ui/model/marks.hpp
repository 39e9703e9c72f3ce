#pragma once

#include <QObject>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/dsp/viewport.hpp"

namespace hopscope {

/// What the screen adds to a figure, beside the selection and the pointer. None of it is exported.
struct Marks {
  std::optional<Box> zoom_box;
  std::optional<double> playhead_s;
  std::optional<double> waveform_pointer_s;  ///< While the pointer is on a waveform, where it reads no level.
  std::optional<double> boundary_s;          ///< While a tier's is being dragged.
  bool harmonics = false;
  bool window_extent = false;
  bool window_shape = false;
};

class MarkModel : public QObject {
  Q_OBJECT
 public:
  const Marks& marks() const { return marks_; }
  template <class Value>
  void set(Value Marks::*field, const std::type_identity_t<Value>& value) {
    marks_.*field = value;
    Q_EMIT changed();
  }

  /// Boxes that a search has found, in order of time. They are asked for at each painting, since they can be many.
  std::span<const Box> hits() const { return hit_source_ ? *hit_source_() : std::span<const Box>(); }
  /// It returns a pointer, since a span or a reference would also bind to a copy that is gone at once.
  using HitSource = std::function<const std::vector<Box>*()>;
  void take_hits_from(HitSource source) { hit_source_ = std::move(source); }

 Q_SIGNALS:
  void changed();
  void hits_changed();

 private:
  Marks marks_;
  HitSource hit_source_;
};

}  // namespace hopscope
