#pragma once

#include "ui/shell/shell_models.hpp"
#include "ui/sound/recorder.hpp"

namespace hopscope {

/// Shows an input device as a recording that grows. Pausing stops the scrolling, not the capture.
class LiveInput : public QObject {
  Q_OBJECT
 public:
  explicit LiveInput(ShellModels& models);

  /// On the active side, and without asking: see Opener. Throws UsageError for settings that do not suit the device.
  void start(const QAudioDevice& device, const std::optional<SettingsChoice>& choice = std::nullopt);
  /// The history becomes an ordinary recording, sample for sample what saving it writes, and that is returned.
  /// Null where nothing was running.
  std::shared_ptr<const Recording> stop();
  /// For the captures that follow. Nothing for the device's own.
  void set_rate(std::optional<int> rate_hz) { rate_hz_ = rate_hz; }
  std::optional<int> rate_hz() const { return rate_hz_; }
  bool is_running() const { return history_ != nullptr; }
  bool is_capturing_into(const std::shared_ptr<const Recording>& recording) const {
    return is_running() && recording == history_;
  }
  bool is_paused() const { return paused_; }
  void set_paused(bool paused);

 Q_SIGNALS:
  void state_changed();

 private:
  void advance();

  ShellModels& models_;
  std::shared_ptr<const LiveHistory> history_;
  Input input_;
  std::optional<int> rate_hz_;
  bool paused_ = false;
  QTimer timer_;
  Recorder recorder_;
};

}  // namespace hopscope
