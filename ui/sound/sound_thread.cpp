#include "ui/sound/sound_thread.hpp"

#include <QSemaphore>
#include <QThread>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "engine/platform/process.hpp"

namespace hopscope {
namespace {
constexpr int longest_opening_ms = 4000;
}

struct SoundThread::Worker {
  QThread thread;
  QObject context;
  std::unique_ptr<QObject> hosted;
  std::uint64_t requests = 0;  ///< So far. Only the thread uses it.
  std::atomic<bool> is_opening = false;
  std::atomic<bool> is_abandoned = false;
};

SoundThread::SoundThread() {
  watchdog_.setSingleShot(true);
  QObject::connect(&watchdog_, &QTimer::timeout, [this] {
    if (abandon_if_opening() && on_stuck_) std::exchange(on_stuck_, {})();
  });
}

SoundThread::~SoundThread() {
  clear();
  if (!worker_) return;
  worker_->thread.quit();
  worker_->thread.wait();
}

void SoundThread::host(std::function<std::unique_ptr<QObject>()> make, std::function<void()> on_stuck) {
  if (!worker_) {
    worker_ = std::make_unique<Worker>();
    worker_->context.moveToThread(&worker_->thread);
    worker_->thread.start();
  }

  on_stuck_ = std::move(on_stuck);
  watchdog_.start(longest_opening_ms);
  const auto replace = [&worker = *worker_, make = std::move(make)] {
    if (worker.is_abandoned) return;
    // Opening and closing a device may run the event loop, and so a later request, which must then win.
    const std::uint64_t own = ++worker.requests;
    worker.hosted.reset();
    if (worker.requests != own) return;
    worker.is_opening = true;
    auto made = make();
    worker.is_opening = false;
    if (!worker.is_abandoned && worker.requests == own) worker.hosted = std::move(made);
  };
  QMetaObject::invokeMethod(&worker_->context, replace, Qt::QueuedConnection);
}

void SoundThread::clear() {
  watchdog_.stop();
  if (!worker_) return;
  const auto done = std::make_shared<QSemaphore>();
  const auto drop = [&worker = *worker_, done] {
    ++worker.requests;
    worker.hosted.reset();
    done->release();
  };
  QMetaObject::invokeMethod(&worker_->context, drop, Qt::QueuedConnection);

  while (!done->tryAcquire(1, longest_opening_ms)) {
    if (abandon_if_opening()) return;
  }
}

/// Qt 6.8 goes on listing the last PulseAudio device after it has gone, and opening that never returns.
bool SoundThread::abandon_if_opening() {
  if (!worker_ || !worker_->is_opening) return false;
  worker_.release()->is_abandoned = true;

  skip_clean_up_at_exit();  // Qt's own would wait for that thread.
  return true;
}

QAudioFormat format_for(const QAudioDevice& device, int channels) {
  QAudioFormat format;
  format.setSampleRate(device.preferredFormat().sampleRate() > 0 ? device.preferredFormat().sampleRate() : 48000);
  format.setChannelCount(channels);
  format.setSampleFormat(QAudioFormat::Float);
  if (!device.isFormatSupported(format)) format.setSampleFormat(QAudioFormat::Int16);
  return format;
}

}  // namespace hopscope
