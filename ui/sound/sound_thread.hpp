#pragma once

#include <qaudio.h>

#include <QAudioDevice>
#include <QAudioFormat>
#include <QTimer>
#include <functional>
#include <memory>

namespace hopscope {

/// A thread that serves one sound device, so that neither reading nor filtering waits for the GUI or holds it up.
class SoundThread {
 public:
  SoundThread();
  SoundThread(const SoundThread&) = delete;
  SoundThread& operator=(const SoundThread&) = delete;
  ~SoundThread();

  /// Replaces the thread's one object by what `make` returns, which may be null. Both happen on the thread.
  /// If `make` does not return within seconds, its thread is given up and `on_stuck` is called on the caller's.
  void host(std::function<std::unique_ptr<QObject>()> make, std::function<void()> on_stuck = {});
  /// Returns once the hosted object is gone.
  void clear();

 private:
  struct Worker;
  bool abandon_if_opening();

  std::unique_ptr<Worker> worker_;
  QTimer watchdog_;
  std::function<void()> on_stuck_;
};

/// An underrun, which older Qt also reports, passes by itself.
inline bool is_broken(QAudio::Error error) {
  return error == QAudio::OpenError || error == QAudio::IOError || error == QAudio::FatalError;
}

/// By its identifier, since equality also tells whether a device is the default.
inline bool is_among(const QAudioDevice& device, const QList<QAudioDevice>& devices) {
  return std::ranges::count(devices, device.id(), &QAudioDevice::id) > 0;
}

/// The device's own rate, with float samples where it takes them and 16-bit ones otherwise.
QAudioFormat format_for(const QAudioDevice& device, int channels);

}  // namespace hopscope
