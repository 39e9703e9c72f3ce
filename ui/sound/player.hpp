#pragma once

#include "engine/listen/audition.hpp"
#include "ui/sound/sound_thread.hpp"

namespace hopscope {

/// Plays excerpts on the default output device.
class Player : public QObject {
  Q_OBJECT
 public:
  /// One or two channels.
  void play(const Excerpt& excerpt, const Listening& listening);
  /// Fades out first.
  void stop();
  /// Of the amplitude. It also holds for what is playing now.
  void set_gain(float gain) { *gain_ = gain; }
  bool is_playing() const { return stop_requested_ != nullptr; }

 Q_SIGNALS:
  /// Where in the recording the sound now heard is.
  void advanced(double seconds);
  void stopped();
  void failed(const QString& sentence);

 private:
  std::shared_ptr<std::atomic<bool>> stop_requested_;  ///< Of what is playing; also tells runs apart.
  std::shared_ptr<std::atomic<float>> gain_ = std::make_shared<std::atomic<float>>(1);
  int runs_ = 0;
  SoundThread thread_;
};

}  // namespace hopscope
