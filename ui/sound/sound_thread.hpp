#pragma once

#include <qaudio.h>

#include <QAudioDevice>
#include <QAudioFormat>
#include <QThread>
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
  void host(std::function<std::unique_ptr<QObject>()> make);
  /// Returns once the hosted object is gone.
  void clear();

 private:
  QThread thread_;
  QObject context_;
  std::unique_ptr<QObject> hosted_;
};

/// An underrun, which older Qt also reports, passes by itself.
inline bool is_broken(QAudio::Error error) {
  return error == QAudio::OpenError || error == QAudio::IOError || error == QAudio::FatalError;
}

/// The device's own rate, with float samples where it takes them and 16-bit ones otherwise.
QAudioFormat format_for(const QAudioDevice& device, int channels);

}  // namespace hopscope
