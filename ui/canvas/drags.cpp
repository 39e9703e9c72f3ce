#include "ui/canvas/drags.hpp"

#include "ui/figure/overlay.hpp"

namespace hopscope {
namespace {

/// With its ends in order, and cut to the limits.
Box ordered(const Box& box, const Box& limits) {
  const auto [start_s, end_s] = std::minmax(box.start_s, box.end_s);
  const auto [low_hz, high_hz] = std::minmax(box.low_hz, box.high_hz);
  return {.start_s = std::clamp(start_s, limits.start_s, limits.end_s),
          .end_s = std::clamp(end_s, limits.start_s, limits.end_s),
          .low_hz = std::clamp(low_hz, limits.low_hz, limits.high_hz),
          .high_hz = std::clamp(high_hz, limits.low_hz, limits.high_hz)};
}

class Panning final : public Drag {
 public:
  Panning(CanvasModels& models, QPointF from) : models_(models), last_(from) {}

  void move_to(QPointF position) override {
    const QPoint step = (position - last_).toPoint();
    last_ += step;  // What rounding leaves over counts towards the next step.
    models_.navigator.pan_pixels(-step.x(), step.y());
  }

 private:
  CanvasModels& models_;
  QPointF last_;
};

/// A drag within one row.
class RowDrag : public Drag {
 public:
  RowDrag(CanvasModels& models, const PlacedRow& row, QPointF from) : models_(models), row_(row), from_(from) {}

 protected:
  RowMap map() const { return {row_.rect, models_.state().view}; }

  /// A flat drag means a stretch of time, and so does any on a waveform.
  Box box_to(QPointF position) const {
    constexpr double flat_below = 5;
    const RowMap map = this->map();
    Box box{.start_s = map.time_at(from_.x()),
            .end_s = map.time_at(position.x()),
            .low_hz = map.view.low_hz,
            .high_hz = map.view.high_hz};
    if (row_.is_picture() && std::abs(position.y() - from_.y()) >= models_.pictures.style().px(flat_below)) {
      box.low_hz = map.frequency_at(from_.y());
      box.high_hz = map.frequency_at(position.y());
    }
    return ordered(box, map.view);
  }

  CanvasModels& models_;
  const PlacedRow row_;
  const QPointF from_;
};

class Selecting final : public RowDrag {
 public:
  using RowDrag::RowDrag;

  void move_to(QPointF position) override {
    models_.workspace.change(select_box, Selection{.box = box_to(position), .channel = row_.channel});
  }
};

class Zooming final : public RowDrag {
 public:
  using RowDrag::RowDrag;

  void move_to(QPointF position) override { models_.marks.set(&Marks::zoom_box, box_to(position)); }
  void finish(QPointF position) override {
    break_off();
    models_.navigator.set_view({box_to(position), models_.state().view.scale}, Navigator::Move::jump);
  }
  void break_off() override { models_.marks.set(&Marks::zoom_box, std::nullopt); }
};

class Adjusting final : public RowDrag {
 public:
  Adjusting(CanvasModels& models, const PlacedRow& row, QPointF from, Qt::Edges edges)
      : RowDrag(models, row, from), edges_(edges), grabbed_(models.state().selection.value()) {}

  void move_to(QPointF position) override {
    if (!still_holds_it()) return;
    Selection moved = grabbed_;
    moved.box = box_at(position);
    models_.workspace.change(select_box, moved);
  }
  void finish(QPointF /*position*/) override {
    if (still_holds_it()) models_.labelling.move_chosen_to_selection();
  }
  void break_off() override {
    if (grabbed_.label && still_holds_it()) models_.labelling.choose(*grabbed_.label);
  }

 private:
  /// A key may have cleared the selection, or chosen another label, in the middle of the drag.
  bool still_holds_it() const { return models_.state().selection && models_.state().chosen_label() == grabbed_.label; }

  Box box_at(QPointF position) const {
    const RowMap map = this->map();
    const Box limits = models_.state().limits();
    Box box = grabbed_.box;

    double shift_s = map.time_at(position.x()) - map.time_at(from_.x());
    if (edges_ == all_edges)
      shift_s = std::max(limits.start_s - box.start_s, std::min(shift_s, limits.end_s - box.end_s));
    if (edges_.testFlag(Qt::LeftEdge)) box.start_s += shift_s;
    if (edges_.testFlag(Qt::RightEdge)) box.end_s += shift_s;

    // Frequencies move by pixels, so that a box keeps its look on any scale. A log scale has no place for 0 Hz.
    constexpr double lowest_hz = 1e-3;
    const auto shifted = [&](double hz) {
      return map.frequency_at(map.y_of(map.view.scale == Scale::log ? std::max(hz, lowest_hz) : hz) + position.y() -
                              from_.y());
    };
    const bool spans_all_frequencies = box.low_hz <= limits.low_hz && box.high_hz >= limits.high_hz;
    const bool keeps_band = !row_.is_picture() || (edges_ == all_edges && spans_all_frequencies);
    if (edges_.testFlag(Qt::TopEdge) && !keeps_band) box.high_hz = shifted(box.high_hz);
    if (edges_.testFlag(Qt::BottomEdge) && !keeps_band) box.low_hz = shifted(box.low_hz);
    return ordered(box, limits);
  }

  const Qt::Edges edges_;
  const Selection grabbed_;
};

class SettingContrast final : public Drag {
 public:
  SettingContrast(CanvasModels& models, QPointF from, Qt::Edges ends)
      : models_(models),
        from_(from),
        ends_(ends),
        grabbed_(models.pictures.db_range()),
        db_per_px_((grabbed_.high - grabbed_.low) / models.pictures.layout().colour_bar.height()) {}

  void move_to(QPointF position) override {
    constexpr double least_span_db = 3;
    constexpr double highest_db = 200;
    const double shift_db = std::round((from_.y() - position.y()) * db_per_px_);

    DbRange range = grabbed_;
    if (ends_.testFlag(Qt::TopEdge))
      range.high = std::clamp(range.high + shift_db, floor_db + least_span_db, highest_db);
    if (ends_.testFlag(Qt::BottomEdge))
      range.low = std::min(std::max<double>(range.low + shift_db, floor_db), range.high - least_span_db);
    range.high = std::max(range.high, range.low + least_span_db);
    if (models_.pictures.scene().shows_difference()) {  // Either end takes the other along.
      const double end_db = std::max(1.0, grabbed_.high + (ends_.testFlag(Qt::TopEdge) ? shift_db : -shift_db));
      range = {-end_db, end_db};
    }
    models_.workspace.change([&](ViewState& state) { state.appearance.db = range; });
  }

 private:
  CanvasModels& models_;
  const QPointF from_;
  const Qt::Edges ends_;
  const DbRange grabbed_;
  const double db_per_px_;
};

class ResizingWaveform final : public Drag {
 public:
  ResizingWaveform(CanvasModels& models, QPointF from)
      : models_(models), top_(from.y() - models.pictures.layout().waveform_spans().front().height()) {}

  void move_to(QPointF position) override {
    models_.workspace.change(set_waveform_share, (position.y() - top_) / models_.pictures.canvas_size().height());
  }

 private:
  CanvasModels& models_;
  const double top_;  ///< Where the pointer would leave it no height.
};

class MovingBoundary final : public RowDrag {
 public:
  MovingBoundary(CanvasModels& models, const PlacedRow& row, QPointF from, double boundary_s)
      : RowDrag(models, row, from), boundary_s_(boundary_s) {}

  void move_to(QPointF position) override {
    models_.marks.set(&Marks::boundary_s, models_.tiers.boundary_limit(boundary_s_, map().time_at(position.x())));
  }
  void finish(QPointF position) override {
    break_off();
    models_.tiers.move_boundary(boundary_s_, map().time_at(position.x()));
  }
  void break_off() override { models_.marks.set(&Marks::boundary_s, std::nullopt); }

 private:
  double boundary_s_;
};

}  // namespace

std::unique_ptr<Drag> start_moving_boundary(CanvasModels& models, const PlacedRow& row, QPointF from,
                                            double boundary_s) {
  return std::make_unique<MovingBoundary>(models, row, from, boundary_s);
}

std::unique_ptr<Drag> start_resizing_waveform(CanvasModels& models, QPointF from) {
  return std::make_unique<ResizingWaveform>(models, from);
}

std::unique_ptr<Drag> start_panning(CanvasModels& models, QPointF from) {
  return std::make_unique<Panning>(models, from);
}

std::unique_ptr<Drag> start_selecting(CanvasModels& models, const PlacedRow& row, QPointF from) {
  return std::make_unique<Selecting>(models, row, from);
}

std::unique_ptr<Drag> start_zooming(CanvasModels& models, const PlacedRow& row, QPointF from) {
  return std::make_unique<Zooming>(models, row, from);
}

std::unique_ptr<Drag> start_adjusting(CanvasModels& models, const PlacedRow& row, QPointF from, Qt::Edges edges) {
  return std::make_unique<Adjusting>(models, row, from, edges);
}

std::unique_ptr<Drag> start_setting_contrast(CanvasModels& models, QPointF from, Qt::Edges ends) {
  return std::make_unique<SettingContrast>(models, from, ends);
}

}  // namespace hopscope
