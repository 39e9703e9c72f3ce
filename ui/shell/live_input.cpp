#include "ui/shell/live_input.hpp"

#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {

constexpr int advance_every_ms = 33;
constexpr double first_span_s = 10;
/// A view that ends further before the present than this share of its width has been panned away from it.
constexpr double panned_away_share = 0.02;

}  // namespace

LiveInput::LiveInput(ShellModels& models) : models_(models) {
  connect(&timer_, &QTimer::timeout, this, &LiveInput::advance);
  connect(&models.navigator, &Navigator::navigated, this, [this] {
    const Viewport& view = models_.state().view;
    if (is_running() && view.end_s < history_->duration_s() - panned_away_share * view.duration_s()) set_paused(true);
  });
  connect(&recorder_, &Recorder::failed, this, [this](const QString& sentence) {
    stop();
    models_.messages.warn(sentence);
  });
  connect(&recorder_, &Recorder::dropped, this, [this](double seconds, double at_s) {
    const std::string sentence =
        "About " + format_duration(seconds) + " of input was dropped shortly before " + format_minutes(at_s, 0) + ".";
    input_.info.warn(sentence);
    models_.messages.warn(QString::fromStdString(sentence));
  });
}

void LiveInput::start(const QAudioDevice& device, const std::optional<SettingsChoice>& choice) {
  stop();
  const auto history = recorder_.start(device, rate_hz_);
  input_ = {.recording = history, .info = {"live input", device.description().toStdString()}};
  try {
    ViewState next = models_.state();
    show_input(next, next.active, input_, choice, first_span_s);
    models_.workspace.commit(std::move(next));
  } catch (...) {
    recorder_.stop();
    throw;
  }
  history_ = history;
  timer_.start(advance_every_ms);
  set_paused(false);
}

std::shared_ptr<const Recording> LiveInput::stop() {
  if (!is_running()) return nullptr;
  recorder_.stop();
  timer_.stop();
  const auto history = std::exchange(history_, nullptr);
  Input input = std::exchange(input_, {});
  input.recording = finished_recording(history);

  if (models_.state().shows(history)) {
    models_.workspace.change([&](ViewState& state) {
      if (history->length() == 0) return drop_recording(state, history);
      update_input(state, history, input, 0);
    });
    models_.navigator.fit();
  }
  set_paused(false);
  return input.recording;
}

void LiveInput::set_paused(bool paused) {
  paused_ = paused && is_running();
  Q_EMIT state_changed();
}

void LiveInput::advance() {
  if (!models_.state().shows(history_)) {
    stop();
    return;
  }
  const double now_s = history_->duration_s();
  if (!paused_ && now_s > models_.state().view.end_s) models_.navigator.scroll_to(now_s, 1);
  models_.workspace.change(update_input, history_, input_, std::max(now_s, models_.state().view.end_s));
}

}  // namespace hopscope
