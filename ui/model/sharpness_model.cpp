#include "ui/model/sharpness_model.hpp"

#include "engine/api/settings.hpp"

namespace hopscope {
namespace {

/// The curve waits for the view to rest this long, and leaves the cores to the pictures until then.
constexpr int pause_ms = 150;
/// A capture never ends by itself, so its size is chosen from this much.
constexpr double enough_live_s = 3;

bool is_still_arriving(const Side& side) {
  if (side.input->spec.is_live())
    return side.recording()->is_growing() && side.recording()->duration_s() < enough_live_s;
  return side.expected_s > 0;
}

}  // namespace

SharpnessModel::SharpnessModel(Workspace& workspace, const PictureModel& pictures, Activities& activities,
                               Messages& messages, Engine& engine)
    : workspace_(workspace),
      pictures_(pictures),
      messages_(messages),
      engine_(engine),
      task_(activities, {}, Priority::ordinary) {
  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, &SharpnessModel::measure);
  workspace.on_change(scene_aspects | Aspect::selection, this, [this] { follow(); });
  connect(&pictures, &PictureModel::pictures_changed, this, &SharpnessModel::follow);
}

std::optional<SharpnessModel::Subject> SharpnessModel::subject() const {
  const ViewState& state = workspace_.state();
  if (!state.has_input()) return std::nullopt;
  Box box = state.view;
  if (state.selection && state.selection->box.duration_s() > 0 &&
      state.selection->box.high_hz > state.selection->box.low_hz) {
    box = state.selection->box;
  }
  return Subject{.signal = state.signal(), .window = state.side().analysis.window, .box = box};
}

bool SharpnessModel::is_awaited() const {
  return std::ranges::count(workspace_.state().sides, SizeOrigin::awaited, &Side::size_origin) > 0;
}

void SharpnessModel::adopt_best() {
  workspace_.change([](ViewState& state) { state.side().size_origin = SizeOrigin::awaited; });
}

void SharpnessModel::follow() {
  const auto now = subject();
  if (requested_ && (!now || !now->signal.same_source(requested_->signal))) {
    task_.cancel();
    curve_.reset();
    measured_.reset();
    requested_.reset();
    Q_EMIT changed();
  }
  if (std::exchange(was_current_, is_current()) != is_current()) Q_EMIT changed();
  if (!now || pictures_.pictures().empty() || is_still_arriving(workspace_.state().side())) return pause_.stop();

  if (!is_awaited()) {
    if (now != requested_) pause_.start(pause_ms);
  } else if (is_current()) {
    // Not from inside the change that led here, whose other listeners have yet to hear of it.
    task_.run([](const JobControl&) { return true; },
              [this](bool /*unused*/) { workspace_.change(adopt_best_size, curve_.value().best_size); });
  } else if (!task_.is_busy() || (now != requested_ && !now->signal.recording->is_growing())) {
    measure();
  }
}

void SharpnessModel::measure() {
  pause_.stop();
  requested_ = subject();
  if (!requested_) return;

  const auto work = [&engine = engine_, subject = *requested_](const JobControl& job) {
    return api::judge_sizes(subject.signal, subject.window, subject.box, job.on(engine));
  };
  const auto done = [this, subject = *requested_](SharpnessCurve curve) {
    curve_ = std::move(curve);
    measured_ = subject;
    was_current_ = is_current();
    if (measured_ == requested_) workspace_.change(adopt_best_size, curve_->best_size);
    Q_EMIT changed();
  };
  const auto failed = [this](const std::exception_ptr& error) {
    if (is_awaited() && !is_cancellation(error)) messages_.report(error);
    workspace_.change(adopt_best_size, std::nullopt);
  };
  // A curve that nobody waits for stays out of the status bar.
  task_.set_title(is_awaited() ? tr("Finding the sharpest size") : QString());
  task_.run(work, done, failed);
}

}  // namespace hopscope
