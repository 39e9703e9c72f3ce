#include "ui/sound/player.hpp"

#include <QAudioSink>
#include <QElapsedTimer>
#include <QMediaDevices>
#include <QTimer>

namespace hopscope {
namespace {

constexpr int feed_ms = 15;
constexpr int buffer_us = 150'000;
/// A device that takes nothing for this long is gone.
constexpr int output_stall_ms = 4000;

QString unusable_output(const QAudioDevice& device) {
  return QObject::tr("The sound device '%1' was unplugged or cannot be used.").arg(device.description());
}

struct Reports {
  std::function<void(double seconds)> advanced;
  std::function<void(const QString& problem)> ended;
};

class Playback final : public QObject {
 public:
  Playback(const QAudioDevice& device, const Excerpt& excerpt, const Listening& listening,
           std::shared_ptr<std::atomic<bool>> stop_requested, std::shared_ptr<const std::atomic<float>> gain,
           Reports reports)
      : device_(device),
        format_(format_for(device, static_cast<int>(excerpt.channels.size()))),
        audition_(excerpt, listening, format_.sampleRate()),
        sink_(device, format_),
        stop_requested_(std::move(stop_requested)),
        gain_(std::move(gain)),
        reports_(std::move(reports)) {
    sink_.setBufferSize(format_.bytesForDuration(buffer_us));
    stream_ = sink_.start();
    since_write_.start();
    connect(&timer_, &QTimer::timeout, this, [this] {
      try {
        feed();
      } catch (const std::exception& error) {
        end(QString::fromUtf8(error.what()));
      }
    });
    timer_.start(feed_ms);
  }

 private:
  void end(const QString& problem) {
    timer_.stop();
    reports_.ended(problem);
  }

  void feed() {
    if (stream_ == nullptr || is_broken(sink_.error()) || since_write_.hasExpired(output_stall_ms) ||
        !is_among(device_, QMediaDevices::audioOutputs())) {
      return end(unusable_output(device_));
    }
    if (pending_.isEmpty()) pending_ = next_bytes(format_.framesForBytes(static_cast<qint32>(sink_.bytesFree())));
    if (const auto written = pending_.isEmpty() ? 0 : stream_->write(pending_); written > 0) {
      pending_.remove(0, written);
      written_bytes_ += written;
      since_write_.start();
    }
    const auto queued_bytes = sink_.bufferSize() - sink_.bytesFree();
    const double played_s = std::max(
        0.0, static_cast<double>(written_bytes_ - queued_bytes) / format_.bytesPerFrame() / format_.sampleRate());
    reports_.advanced(audition_.position_s(played_s));
    // Silence follows the sound until all of that has left the buffers.
    if (silent_frames_ > 2 * format_.framesForDuration(buffer_us)) end({});
  }

  QByteArray next_bytes(int frames) {
    if (frames < format_.framesForDuration(5000)) return {};
    auto samples = silent_frames_ > 0 || faded_ ? std::vector<float>() : audition_.next(frames);
    faded_ = *stop_requested_;
    for (std::size_t i = 0; faded_ && i < samples.size(); ++i)
      samples[i] *= 1 - static_cast<float>(i) / static_cast<float>(samples.size());
    silent_frames_ += frames - static_cast<int>(samples.size()) / audition_.channels();
    samples.resize(static_cast<std::size_t>(frames) * audition_.channels());
    const float gain = *gain_;
    for (float& sample : samples) sample = std::clamp(sample * gain, -1.0F, 1.0F);
    if (format_.sampleFormat() == QAudioFormat::Float)
      return {reinterpret_cast<const char*>(samples.data()), format_.bytesForFrames(frames)};
    std::vector<std::int16_t> words(samples.size());
    std::transform(samples.begin(), samples.end(), words.begin(),
                   [](float sample) { return static_cast<std::int16_t>(qRound(sample * 32767)); });
    return {reinterpret_cast<const char*>(words.data()), format_.bytesForFrames(frames)};
  }

  QAudioDevice device_;
  QAudioFormat format_;
  Audition audition_;
  QAudioSink sink_;
  std::shared_ptr<std::atomic<bool>> stop_requested_;
  std::shared_ptr<const std::atomic<float>> gain_;
  Reports reports_;
  QIODevice* stream_ = nullptr;
  QByteArray pending_;
  qint64 written_bytes_ = 0;
  int silent_frames_ = 0;
  bool faded_ = false;
  QElapsedTimer since_write_;
  QTimer timer_;
};

}  // namespace

void Player::play(const Excerpt& excerpt, const Listening& listening) {
  stop();
  const QAudioDevice device = QMediaDevices::defaultAudioOutput();
  if (device.isNull()) {
    Q_EMIT failed(tr("There is no sound output device, so nothing can be played."));
    return;
  }
  const auto run = stop_requested_ = std::make_shared<std::atomic<bool>>(false);
  const auto latest = ++runs_;
  const Reports reports{[this, run](double seconds) {
                          QMetaObject::invokeMethod(
                              this,
                              [this, run, seconds] {
                                if (run == stop_requested_) Q_EMIT advanced(seconds);
                              },
                              Qt::QueuedConnection);
                        },
                        [this, latest, run](const QString& problem) {
                          QMetaObject::invokeMethod(
                              this,
                              [this, latest, run, problem] {
                                if (latest == runs_) thread_.host([] { return nullptr; });
                                if (run != stop_requested_) return;
                                stop();
                                if (!problem.isEmpty()) Q_EMIT failed(problem);
                              },
                              Qt::QueuedConnection);
                        }};
  const auto make = [=, gain = gain_]() -> std::unique_ptr<QObject> {
    try {
      return std::make_unique<Playback>(device, excerpt, listening, run, gain, reports);
    } catch (const std::exception& error) {
      reports.ended(QString::fromUtf8(error.what()));
      return nullptr;
    }
  };
  thread_.host(make, [=] { reports.ended(unusable_output(device)); });
}

void Player::stop() {
  if (!stop_requested_) return;
  *std::exchange(stop_requested_, nullptr) = true;
  Q_EMIT stopped();
}

}  // namespace hopscope
