#pragma once

#include "engine/tracks/tracker.hpp"
#include "ui/figure/overlay.hpp"

/// Which tracks a figure has, and where.
namespace hopscope {

/// A track that a figure needs.
struct TrackWish {
  TrackRequest request;
  Box view;
  int width_px = 0;
  bool operator==(const TrackWish&) const = default;
};

/// Those of pitch and intensity, where the settings give them rows of their own.
std::vector<Row> track_rows(const Settings& settings, const std::vector<Channel>& channels);
bool is_drawn_on(const Row& row, TrackKind kind, const TrackLook& look);
/// Each once. Throws UsageError where the settings do not suit a recording.
std::vector<TrackWish> track_wishes(const Scene& scene, const FigureLayout& layout);
/// With all that the figure wishes for. Throws as track_wishes and a Tracker do.
std::unique_ptr<Overlay> compute_track_overlay(const Scene& scene, const FigureLayout& layout,
                                               const std::stop_token& stop);

}  // namespace hopscope
