#include "ui/features/tracks/figure/track_plots.hpp"

#include <algorithm>

#include "ui/features/tracks/figure/track_painter.hpp"

namespace hopscope {
namespace {

/// Null for a track that lies on the picture.
Row::AxisMaker own_axis_of(TrackKind kind, const TrackLook& look) {
  if (look.in_rows && kind == TrackKind::pitch) return pitch_axis;
  return look.in_rows && kind == TrackKind::intensity ? intensity_axis : nullptr;
}

}  // namespace

std::vector<Row> track_rows(const Settings& settings, const std::vector<Channel>& channels) {
  const TrackLook& look = settings.appearance.tracks;
  std::vector<Row> rows;
  for (const TrackKind kind : {TrackKind::pitch, TrackKind::intensity}) {
    if (!look.in_rows || !look.shows(kind)) continue;
    for (const Channel channel : channels)
      rows.push_back({.kind = Row::Kind::plot, .channel = channel, .axis = own_axis_of(kind, look)});
  }
  return rows;
}

bool is_drawn_on(const Row& row, TrackKind kind, const TrackLook& look) {
  const Row::AxisMaker axis = own_axis_of(kind, look);
  return look.shows(kind) && (axis != nullptr ? row.axis == axis : row.is_picture());
}

std::vector<TrackWish> track_wishes(const Scene& scene, const FigureLayout& layout) {
  const TrackLook& look = scene.appearance.tracks;
  std::vector<TrackWish> wishes;
  if (layout.is_bare()) return wishes;
  for (const PlacedRow& row : layout.rows) {
    const Pane& pane = scene.panes[row.pane];
    const Viewport& view = scene.view_of(pane);
    for (const TrackKind kind : {TrackKind::pitch, TrackKind::intensity, TrackKind::peak, TrackKind::formants}) {
      if (!is_drawn_on(row, kind, look)) continue;
      const Signal signal = Signal::of(pane.input->recording, row.channel);
      const TrackWish wish{
          TrackRequest::of(signal, kind, look.settings, pane.analysis), {view.start_s, view.end_s}, row.rect.width()};
      if (std::ranges::count(wishes, wish) == 0) wishes.push_back(wish);
    }
  }
  return wishes;
}

std::unique_ptr<Overlay> compute_track_overlay(const Scene& scene, const FigureLayout& layout,
                                               const std::stop_token& stop) {
  const auto plots = std::make_shared<std::vector<TrackPlot>>();
  for (const TrackWish& wish : track_wishes(scene, layout))
    plots->push_back(Tracker(wish.request).plot(wish.view, wish.width_px, stop));
  return make_track_overlay([plots]() -> const std::vector<TrackPlot>& { return *plots; });
}

}  // namespace hopscope
