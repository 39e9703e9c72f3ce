#pragma once

#include <optional>
#include <span>

#include "engine/picture/drawing.hpp"

namespace hopscope {

/// Makes pictures, and keeps the last one's columns: a pan computes only new ones, and a change of the frequency
/// axis or height none. One thread at a time may use it.
class Renderer {
 public:
  /// `sharers` is the number of renderers that split the back end's budget for columns.
  explicit Renderer(int sharers = 1) : sharers_(sharers) {}

  Picture render(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                 const std::stop_token& stop = {}, const Progress& progress = {});

  /// Several channels or views of one recording, each with its renderer, in one pass through the samples. Nothing
  /// where that would gain nothing over rendering them in turn.
  static std::optional<std::vector<Picture>> render_together(std::span<Renderer> renderers,
                                                             const std::shared_ptr<Backend>& backend,
                                                             std::span<const PictureRequest> requests,
                                                             const std::stop_token& stop = {},
                                                             const Progress& progress = {});

  /// Roughly how long render would now take to upload and to analyse. Throws what render would before it starts.
  StageTimes estimate(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                      const std::stop_token& stop = {}) const;

 private:
  int sharers_;
  DrawingMemory memory_;
  DrawingMemory minus_memory_;
};

}  // namespace hopscope
