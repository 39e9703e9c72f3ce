#include "ui/features/timeline/summariser.hpp"

#include "engine/api/pictures.hpp"
#include "engine/base/stopwatch.hpp"

namespace hopscope {
namespace {

/// A slider that is still moving should not leave a summary at each stop.
constexpr int timeline_pause_ms = 300;
constexpr int file_pause_ms = 2000;
constexpr double tell_every_ms = 1000;

}  // namespace

Summariser::Summariser(const Workspace& workspace, const PictureModel& pictures, Activities& activities,
                       Messages& messages, Engine& engine)
    : workspace_(workspace),
      pictures_(pictures),
      messages_(messages),
      engine_(engine),
      task_(activities, {}, Priority::background) {
  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, &Summariser::start);
  connect(&pictures, &PictureModel::laid_out, this, &Summariser::follow);
  connect(&pictures, &PictureModel::pictures_changed, this, &Summariser::follow);
}

Summariser::Subject Summariser::subject() const {
  const Side& side = workspace_.state().side();
  if (!side.input || !pictures_.uses_summaries(*side.input)) return {};
  return {side.input->summaries, side.channels(), side.analysis};
}

/// The pictures come first, and may need the very same tiles.
void Summariser::follow() {
  const Subject now = subject();
  if (finished_.summaries != now.summaries) finished_ = {};
  if (pictures_.freshness() != PictureModel::Freshness::exact || now == finished_) {
    pause_.stop();
    if (task_.is_busy()) task_.cancel();
  } else if (now.summaries && !task_.is_busy()) {
    pause_.start(now.summaries->is_optional() ? file_pause_ms : timeline_pause_ms);
  }
}

void Summariser::start() {
  const Subject now = subject();
  if (!now.summaries) return;
  const auto view_start = std::llround(workspace_.state().view.start_s * workspace_.state().rate_hz());

  const auto work = [this, now, view_start, &engine = engine_](const JobControl& job) {
    const Stopwatch stopwatch;
    double next_ms = tell_every_ms;
    const Progress telling([&](double fraction) {
      job.progress.report(fraction);
      if (stopwatch.elapsed_ms() < next_ms) return;
      next_ms = stopwatch.elapsed_ms() + tell_every_ms;
      job.post([this] { Q_EMIT advanced(); });
    });
    api::summarise(*now.summaries, now.channels, now.analysis, {.first_sample = view_start},
                   {engine, job.stop, telling});
    return now.summaries->cache().problem();
  };
  const auto done = [this, now](const std::string& problem) {
    finished_ = now;
    const QString sentence = tr("%1 Summaries last only while this is open.").arg(QString::fromStdString(problem));
    if (!problem.empty() && !now.summaries->is_optional() && std::exchange(told_problem_, sentence) != sentence)
      messages_.warn(sentence);
    Q_EMIT advanced();
  };
  // Nobody waits for a single file's.
  task_.set_title(now.summaries->is_optional() ? QString() : tr("Summarising"));
  task_.run(work, done, [this, now](const std::exception_ptr& error) {
    finished_ = now;
    if (!is_cancellation(error)) messages_.report(error);
  });
}

}  // namespace hopscope
