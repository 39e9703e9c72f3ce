#pragma once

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

/// The device's own rate, with float samples where it takes them and 16-bit ones otherwise.
QAudioFormat format_for(const QAudioDevice& device, int channels);

}  // namespace hopscope
