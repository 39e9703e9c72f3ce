#pragma once

#include <QObject>
#include <optional>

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

 Q_SIGNALS:
  void changed();

 private:
  Marks marks_;
};

}  // namespace hopscope
