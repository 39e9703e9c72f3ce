#pragma once

#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Starts the GPU for a window, and has the pictures made again when it arrives or is lost.
class GpuStatus : public QObject {
  Q_OBJECT
 public:
  GpuStatus(Engine& engine, PictureModel& pictures, Messages& messages);
  ~GpuStatus() override { engine_.stop_reporting(); }

  /// Does nothing after the first time.
  void start();

 Q_SIGNALS:
  /// Engine::gpu_state has changed.
  void changed();

 private:
  void follow();

  Engine& engine_;
  PictureModel& pictures_;
  Messages& messages_;
  bool is_started_ = false;
};

}  // namespace hopscope
