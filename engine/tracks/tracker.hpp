#pragma once

#include <map>
#include <mutex>
#include <span>

#include "engine/cpu/cpu_backend.hpp"
#include "engine/dsp/viewport.hpp"
#include "engine/scan/frame_reader.hpp"
#include "engine/tracks/track.hpp"

namespace hopscope {

/// A track as a figure draws it.
struct TrackPlot {
  struct Point {
    double seconds = 0;
    double value = 0;  ///< NaN breaks the line.
  };

  TrackRequest request;
  /// One for each main column. Where frames share a pixel, a point is their mean. Faint frames are left out.
  std::vector<std::vector<Point>> lines;
};

/// Of one column's values. All NaN where there are none.
struct TrackStats {
  double mean = NAN;  ///< Of intensity, that of the energy.
  double median = NAN;
  double lowest = NAN;
  double highest = NAN;
};

/// One track of any length. It works in blocks that are fixed to the signal, so no value depends on which part was
/// asked for, and keeps the latest. Any thread may call. All functions throw FileError or Cancelled.
class Tracker {
 public:
  using SharedBlock = std::shared_ptr<const TrackBlock>;

  using BlockText = std::function<std::string(const TrackBlock&)>;

  explicit Tracker(TrackRequest request) : request_(std::move(request)) {}

  const TrackRequest& request() const { return request_; }

  /// Passes on, in order, the blocks that hold these frames and are not all gap. They are computed on all cores.
  void visit(FrameRange frames, const std::function<void(const TrackBlock&)>& each, const std::stop_token& stop,
             const Progress& progress = {});
  /// The same, with a text for each block that is made on the core that has computed it.
  void visit_as_text(FrameRange frames, const BlockText& text_of, const std::function<void(const std::string&)>& each,
                     const std::stop_token& stop, const Progress& progress = {});
  /// `on_part` gets what there is so far, every now and then.
  TrackPlot plot(const Box& view, int width_px, const std::stop_token& stop, const Progress& progress = {},
                 const std::function<void(const TrackPlot&)>& on_part = {});
  /// For each main column: of the frames in a stretch of time or, if there are none, of the nearest.
  std::vector<TrackStats> stats(double from_s, double to_s, const std::stop_token& stop, const Progress& progress = {});

 private:
  class BlockReducer;
  std::int64_t block_frames() const;
  SharedBlock block(std::int64_t index, const FrameReader& reader);

  TrackRequest request_;
  std::shared_ptr<Backend> cpu_ = make_cpu_backend();  ///< Tracks have no kernels for a GPU.
  std::mutex mutex_;
  std::map<std::int64_t, SharedBlock> kept_;
};

}  // namespace hopscope
