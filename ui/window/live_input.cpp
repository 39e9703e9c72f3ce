#include "ui/window/live_input.hpp"

#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {

constexpr int frame_ms = 33;
constexpr double first_span_s = 10;

}  // namespace

LiveInput::LiveInput(Workspace& workspace, Canvas& canvas) : workspace_(workspace), canvas_(canvas) {
  connect(&timer_, &QTimer::timeout, this, &LiveInput::advance);
  connect(&workspace, &Workspace::navigated, this, [this] {
    if (is_running() && workspace_.view().end_s < history_->duration_s() - 0.02 * workspace_.view().duration_s())
      set_paused(true);
  });
  connect(&recorder_, &Recorder::failed, this, [this](const QString& sentence) {
    stop();
    Q_EMIT workspace_.notice(sentence);
  });
  connect(&recorder_, &Recorder::dropped, this, [this](double seconds, double at_s) {
    input_.info.warn("About " + format_duration(seconds) + " of input was dropped shortly before " +
                     format_minutes(at_s, 0) + ".");
    Q_EMIT workspace_.notice(QString::fromStdString(input_.info.warnings.back()));
  });
}

void LiveInput::start(const QAudioDevice& device, const std::optional<SettingsChoice>& choice) {
  stop();
  const auto history = recorder_.start(device);
  input_ = {{}, history, {"live input", device.description().toStdString()}};
  try {
    workspace_.show(input_, choice, first_span_s);
  } catch (...) {
    recorder_.stop();
    throw;
  }
  history_ = history;
  timer_.start(frame_ms);
  set_paused(false);
}

bool LiveInput::is_shown() const {
  const auto shows = [&](int side) {
    return workspace_.side(side).input && workspace_.side(side).input->recording == history_;
  };
  return shows(0) || shows(1);
}

void LiveInput::stop() {
  if (!history_) return;
  recorder_.stop();
  timer_.stop();
  if (is_shown()) {
    input_.recording = finished_recording(history_);
    input_.recording->length() > 0 ? workspace_.substitute(history_, input_) : workspace_.close();
    workspace_.fit();
  }
  history_.reset();
  input_ = {};
  set_paused(false);
}

void LiveInput::set_paused(bool paused) {
  paused_ = paused && is_running();
  Q_EMIT state_changed();
}

void LiveInput::advance() {
  if (!is_shown()) return stop();
  const double now_s = history_->duration_s();
  if (!paused_ && now_s > workspace_.view().end_s) canvas_.scroll_to(now_s, 1);
  workspace_.update(input_, std::max(now_s, workspace_.view().end_s));
}

}  // namespace hopscope
