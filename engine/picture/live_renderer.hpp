#pragma once

#include "engine/picture/renderer.hpp"
#include "engine/scan/engine.hpp"
#include "engine/threads/alarm.hpp"

namespace hopscope {

/// Makes what a window shows, and keeps its columns from one call to the next. One job at a time may use it.
///
/// Quick work finishes even when it is told to stop, so a drag keeps producing pictures. Slow work is preceded by a
/// preview, and the columns that it has finished survive a stop. An estimate tells the two apart, and the clock
/// overrules it, since no estimate knows how slow a disk is.
class LiveRenderer {
 public:
  enum class Delivery { where_made, on_host };
  /// One for each request.
  using Pictures = std::vector<Picture>;

  explicit LiveRenderer(Engine& engine) : engine_(engine) {}

  /// Returns the exact pictures, perhaps after passing rough ones to `on_preview`.
  /// Throws UsageError, FileError or Cancelled.
  Pictures render(const std::vector<PictureRequest>& requests, Delivery delivery, const std::stop_token& stop,
                  const Progress& progress, const std::function<void(Pictures)>& on_preview);

 private:
  using BackendPointer = std::shared_ptr<Backend>;
  using Requests = std::vector<PictureRequest>;

  Pictures exact(const BackendPointer& backend, const Requests& requests, const std::stop_token& stop,
                 const Progress& progress);
  /// Nothing where the work is slow, by estimate or by the clock.
  std::optional<Pictures> exact_if_quick(const BackendPointer& backend, const Requests& requests,
                                         const std::stop_token& stop);
  /// After a frequency zoom that needs longer FFTs, the columns at hand make the best preview. Nothing without them.
  std::optional<Pictures> cached_blocks(const BackendPointer& backend, Requests requests, const std::stop_token& stop);
  /// What the summaries hold so far, or those of an earlier analysis if they hold all. It may be the exact pictures.
  Pictures summarised_so_far(const BackendPointer& backend, const Requests& requests, const std::stop_token& stop);
  /// For requests that are all summarised. It shows the summaries as they fill.
  Pictures from_summaries(const BackendPointer& backend, const Requests& requests, const std::stop_token& stop,
                          const Progress& progress, const std::function<void(Pictures)>& on_preview);
  Pictures preview(const BackendPointer& backend, const Requests& requests, const std::stop_token& stop);

  Engine& engine_;
  std::vector<Renderer> renderers_;  ///< One for each request.
  Alarm alarm_;
};

}  // namespace hopscope
