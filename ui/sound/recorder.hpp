#pragma once

#include "engine/listen/live_history.hpp"
#include "ui/sound/sound_thread.hpp"

namespace hopscope {

/// Captures an input device into a bounded history.
class Recorder : public QObject {
  Q_OBJECT
 public:
  /// The device whose name or identifier contains `name`, or the default one for an empty name.
  /// Throws FileError, listing the devices, where there is none.
  static QAudioDevice find_device(const QString& name);

  /// At the device's own rate, unless one is given.
  std::shared_ptr<const LiveHistory> start(const QAudioDevice& device, std::optional<int> rate_hz = std::nullopt);
  /// Nothing is appended once this returns.
  void stop() { thread_.clear(); }

 Q_SIGNALS:
  void dropped(double seconds, double at_s);
  void failed(const QString& sentence);

 private:
  SoundThread thread_;
};

}  // namespace hopscope
