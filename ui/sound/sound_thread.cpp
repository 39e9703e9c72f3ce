#include "ui/sound/sound_thread.hpp"

namespace hopscope {

SoundThread::SoundThread() { context_.moveToThread(&thread_); }

SoundThread::~SoundThread() {
  clear();
  thread_.quit();
  thread_.wait();
}

void SoundThread::host(std::function<std::unique_ptr<QObject>()> make) {
  if (!thread_.isRunning()) thread_.start();
  QMetaObject::invokeMethod(
      &context_,
      [this, make = std::move(make)] {
        hosted_.reset();
        hosted_ = make();
      },
      Qt::QueuedConnection);
}

void SoundThread::clear() {
  if (thread_.isRunning())
    QMetaObject::invokeMethod(
        &context_, [this] { hosted_.reset(); }, Qt::BlockingQueuedConnection);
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
