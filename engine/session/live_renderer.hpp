#pragma once

#include "engine/render/renderer.hpp"
#include "engine/session/engine.hpp"
#include "engine/session/worker.hpp"

namespace hopscope {

/// Renders what a window shows, off its thread. The latest request wins, but only slow work is ever abandoned, so
/// a drag keeps producing pictures. Slow work is preceded by a preview, and its finished columns are kept.
class LiveRenderer {
 public:
  struct Result {
    std::uint64_t serial = 0;
    std::vector<Picture> pictures;  ///< One for each request; none after an error.
    std::string error;
    bool is_preview = false;
  };
  /// Both are called on the rendering thread.
  struct Listener {
    std::function<void(Result)> on_result;
    std::function<void(std::uint64_t serial, double fraction)> on_progress;
  };
  enum class Delivery { where_made, on_host };

  LiveRenderer(Engine& engine, Listener listener) : engine_(engine), listener_(std::move(listener)) {}
  LiveRenderer(const LiveRenderer&) = delete;
  LiveRenderer& operator=(const LiveRenderer&) = delete;
  ~LiveRenderer() { closing_.request_stop(); }

  /// Returns the serial number that the results will carry.
  std::uint64_t request(std::vector<PictureRequest> requests, Delivery delivery);
  void cancel() { worker_.cancel(); }

 private:
  struct Job {
    std::uint64_t serial;
    std::vector<PictureRequest> requests;
    Delivery delivery;
  };
  void serve(const Job& job, const std::shared_ptr<Backend>& backend, const std::stop_token& stop);
  void preview(const Job& job, const std::shared_ptr<Backend>& backend);

  Engine& engine_;
  Listener listener_;
  std::uint64_t serial_ = 0;
  std::vector<Renderer> renderers_;  ///< Only the worker touches these.
  std::stop_source closing_;
  Worker worker_;
};

}  // namespace hopscope
