#include "ui/sound/recorder.hpp"

#include <QAudioSource>
#include <QLibraryInfo>
#include <QMediaDevices>
#include <QTimer>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/platform/sound_server.hpp"

namespace hopscope {
namespace {

constexpr int poll_ms = 10;
constexpr double input_stall_ms = 6000;

QString unusable_input(const QAudioDevice& device) {
  return QObject::tr("The input device '%1' was unplugged or cannot be used.").arg(device.description());
}

class Capture final : public QObject {
 public:
  Capture(const QAudioDevice& device, const QAudioFormat& format, std::shared_ptr<LiveHistory> history,
          Recorder& recorder)
      : device_(device), source_(device, format), history_(std::move(history)), recorder_(recorder) {
    constexpr int usual_rate_hz = 48000;
    if (format.sampleRate() > usual_rate_hz) rate_hold_.emplace(device.id().toStdString(), format.sampleRate());
    // Up to Qt 6.8 this is the delay. From then on it is all the room there is, and what does not fit is dropped.
    const bool is_delay = QLibraryInfo::version() < QVersionNumber(6, 9);
    source_.setBufferSize(format.bytesForDuration(is_delay ? 40'000 : 1'000'000));
    stream_ = source_.start();
    connect(&timer_, &QTimer::timeout, this, [this] { poll(); });
    timer_.start(poll_ms);
  }

 private:
  void poll() {
    if (stream_ == nullptr || is_broken(source_.error()) || clock_.elapsed_ms() - last_data_ms_ > input_stall_ms ||
        !is_among(device_, QMediaDevices::audioInputs())) {
      timer_.stop();
      Q_EMIT recorder_.failed(unusable_input(device_));
      return;
    }
    if (rate_hold_) rate_hold_->drain();
    const QAudioFormat format = source_.format();
    std::array<char, 1 << 16> block;
    for (qint64 bytes = 0; (bytes = stream_->read(block.data(), block.size())) > 0;)
      partial_.append(block.data(), bytes);
    std::vector<float> samples(partial_.size() / format.bytesPerFrame() * format.channelCount());
    if (samples.empty()) return;
    const char* const bytes = partial_.begin();
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[i] = format.sampleFormat() == QAudioFormat::Float
                       ? reinterpret_cast<const float*>(bytes)[i]
                       : static_cast<float>(reinterpret_cast<const std::int16_t*>(bytes)[i]) / 32768;
    }
    partial_.remove(0, std::ssize(samples) * format.bytesPerSample());
    history_->append(samples);
    last_data_ms_ = clock_.elapsed_ms();
    if (const double lost_s = drops_.observe(last_data_ms_ / 1000, history_->duration_s()); lost_s > 0) {
      Q_EMIT recorder_.dropped(lost_s, history_->duration_s());
    }
  }

  QAudioDevice device_;
  std::optional<RateHold> rate_hold_;
  QAudioSource source_;
  std::shared_ptr<LiveHistory> history_;
  Recorder& recorder_;
  QIODevice* stream_ = nullptr;
  QByteArray partial_;
  Stopwatch clock_;
  double last_data_ms_ = 0;
  DropDetector drops_;
  QTimer timer_;
};

}  // namespace

QAudioDevice Recorder::find_device(const QString& name) {
  const auto devices = QMediaDevices::audioInputs();
  if (devices.isEmpty()) throw FileError("There is no sound input device.");
  if (name.isEmpty()) {
    const auto source = PulseSource::ask("");
    const auto usual =
        std::ranges::find(devices, QByteArray::fromStdString(source ? source->name : ""), &QAudioDevice::id);
    if (usual != devices.end()) return *usual;
    return QMediaDevices::defaultAudioInput().isNull() ? devices.front() : QMediaDevices::defaultAudioInput();
  }

  QStringList names;
  for (const auto& device : devices) {
    if (device.id() == name.toUtf8() || device.description().contains(name, Qt::CaseInsensitive)) return device;
    names << QString("'%1'").arg(device.description());
  }
  throw FileError(QString("There is no input device '%1'; there are %2.").arg(name, names.join(", ")).toStdString());
}

std::shared_ptr<const LiveHistory> Recorder::start(const QAudioDevice& device, std::optional<int> rate_hz) {
  const auto source = PulseSource::ask(device.id().toStdString());
  QAudioFormat format =
      format_for(device, std::clamp(source ? source->channels : device.preferredFormat().channelCount(), 1, 2));
  if (source) format.setSampleFormat(QAudioFormat::Float);  // The server converts, and 16 bits would lose some.
  format.setSampleRate(rate_hz.value_or(source ? source->rate_hz : format.sampleRate()));
  const auto history = std::make_shared<LiveHistory>(format.sampleRate(), format.channelCount());
  thread_.host([this, device, format, history] { return std::make_unique<Capture>(device, format, history, *this); },
               [this, device] { Q_EMIT failed(unusable_input(device)); });
  return history;
}

}  // namespace hopscope
