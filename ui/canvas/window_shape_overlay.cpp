#include "engine/dsp/grid.hpp"
#include "engine/dsp/methods.hpp"
#include "ui/canvas/canvas_models.hpp"
#include "ui/canvas/screen_overlays.hpp"

namespace hopscope {
namespace {

constexpr int most_points = 256;
constexpr int most_neighbours = 4;  ///< On either side.

/// Over the waveform: the window of the frame nearest to the pointer, and those of its neighbours.
class WindowShapeOverlay final : public Overlay {
 public:
  explicit WindowShapeOverlay(const CanvasModels& models) : models_(models) {}

  void paint(Ink& ink, const RowView& view) const override {
    const Marks& marks = models_.marks.marks();
    const auto& spot = models_.readings.pointer();
    const auto seconds = spot ? spot->seconds : marks.waveform_pointer_s;
    if (!marks.window_shape || !seconds || view.row.kind != Row::Kind::waveform) return;

    const Analysis& analysis = view.pane.analysis;
    const Recording& recording = *view.pane.input->recording;
    const double rate_hz = recording.rate_hz();
    const double samples_per_px = view.viewport().duration_s() * rate_hz / view.row.rect.width();
    if (analysis.size / samples_per_px < view.style.px(6)) {
      ink.chip(QObject::tr("Zoom in to see the window"), {view.map().x_of(*seconds) + view.style.px(8), 0},
               view.row.rect.adjusted(0, view.style.px(4), 0, 0));
      return;
    }

    const auto grid =
        FrameGrid::of(recording.length(), analysis.size, analysis.hop_for(samples_per_px), analysis.centered);
    if (grid.count == 0) return;
    const auto nearest = std::clamp<std::int64_t>(std::llround(grid.frame_at(*seconds * rate_hz)), 0, grid.count - 1);
    const auto reach = std::clamp<std::int64_t>((analysis.size - 1) / grid.hop, 1, most_neighbours);
    const Range frames = Range{nearest - reach, nearest + reach + 1}.within({0, grid.count});

    QPainter& painter = ink.painter();
    painter.setRenderHint(QPainter::Antialiasing);
    for (auto frame = frames.begin; frame < frames.end; ++frame) {
      painter.setPen(frame == nearest ? QPen(view.style.second_accent, 1.6 * view.style.scale)
                                      : QPen(view.line_colour(90), view.style.hairline()));
      painter.drawPolyline(shape(view, static_cast<double>(grid.start(frame))));
    }
  }

 private:
  /// A weight of 0 lies on the waveform's zero, and 1 just under the row's top.
  QPolygonF shape(const RowView& view, double first_sample) const {
    const Analysis& analysis = view.pane.analysis;
    const std::vector<double>& weights = weights_of(analysis);
    const RowMap map = view.map();
    const auto point = [&](double index, double weight) {
      const double sample = first_sample + index * analysis.size / static_cast<double>(weights.size());
      return QPointF(map.x_of(sample / view.pane.input->recording->rate_hz()),
                     map.rect.center().y() - weight * (map.rect.height() / 2 - view.style.px(2)));
    };

    QPolygonF points{point(0, 0)};
    for (int index = 0; index < std::ssize(weights); ++index) points << point(index, weights[index]);
    return points << point(static_cast<double>(weights.size()) - 1, 0);
  }

  /// A method with tapers of its own shows only the frame's extent.
  const std::vector<double>& weights_of(const Analysis& analysis) const {
    const Window window =
        method_info(analysis.method).uses_window ? analysis.window : Window::of(WindowType::rectangular);
    const int points = std::min(analysis.size, most_points);
    if (std::exchange(window_, window) != window || std::ssize(weights_) != points)
      weights_ = make_window(window, points);
    return weights_;
  }

  const CanvasModels& models_;
  mutable Window window_;
  mutable std::vector<double> weights_;
};

}  // namespace

std::unique_ptr<Overlay> make_window_shape_overlay(const CanvasModels& models) {
  return std::make_unique<WindowShapeOverlay>(models);
}

}  // namespace hopscope
