#include "ui/model/gpu_status.hpp"

namespace hopscope {

GpuStatus::GpuStatus(Engine& engine, PictureModel& pictures, Messages& messages)
    : engine_(engine), pictures_(pictures), messages_(messages) {
  engine.never_wait_for_gpu();
}

void GpuStatus::start() {
  if (std::exchange(is_started_, true)) return;
  engine_.start_gpu([this] { QMetaObject::invokeMethod(this, &GpuStatus::follow, Qt::QueuedConnection); });
}

void GpuStatus::follow() {
  const Engine::GpuState state = engine_.gpu_state();
  if (state == Engine::GpuState::failed) {
    messages_.warn(
        tr("The GPU failed, so the CPU has taken over: %1.").arg(QString::fromStdString(engine_.gpu_problem())));
  }
  if (state != Engine::GpuState::unusable && pictures_.freshness() != PictureModel::Freshness::cancelled)
    pictures_.redo();
  Q_EMIT changed();
}

}  // namespace hopscope
