#include "ui/features/tracks/track_model.hpp"

namespace hopscope {
namespace {

constexpr int formants_read = 3;

void add_readings(Tracker& tracker, const Box& box, double offset_db, const JobControl& job,
                  std::vector<TrackModel::Reading>& readings) {
  const TrackKind kind = tracker.request().kind;
  const std::vector<TrackStats> all = tracker.stats(box.start_s, box.end_s, job.stop, job.progress);
  if (kind == TrackKind::formants) {
    for (int index = 0; index < formants_read; ++index)
      readings.push_back({QString("F%1").arg(index + 1), "Hz", all.at(index)});
  } else if (kind == TrackKind::intensity) {
    const TrackStats& own = all.front();
    readings.push_back(
        {TrackModel::tr("Intensity"),
         "dB",
         {own.mean + offset_db, own.median + offset_db, own.lowest + offset_db, own.highest + offset_db}});
  } else {
    readings.push_back(
        {kind == TrackKind::pitch ? TrackModel::tr("Pitch") : TrackModel::tr("Peak"), "Hz", all.front()});
  }
}

}  // namespace

TrackModel::TrackModel(const Workspace& workspace, const PictureModel& pictures, const Readings& readings,
                       Activities& activities, Messages& messages)
    : workspace_(workspace),
      pictures_(pictures),
      readings_(readings),
      messages_(messages),
      plotting_(activities, tr("Tracking"), Priority::ordinary),
      pointing_(activities, {}, Priority::ordinary),
      summing_(activities, tr("Tracking"), Priority::ordinary) {
  connect(&pictures, &PictureModel::laid_out, this, &TrackModel::follow_layout);
  connect(&readings, &Readings::pointer_moved, this, &TrackModel::read_pointer);
  workspace.on_change(Aspect::selection | Aspect::input | Aspect::arrangement, this, [this] { read_selection(); });
}

void TrackModel::follow_layout() {
  std::vector<TrackWish> wishes;
  QString problem;
  try {
    wishes = track_wishes(pictures_.scene(), pictures_.layout());
  } catch (const UsageError&) {
    problem = sentence_for(std::current_exception());
  }
  if (problem != problem_) {
    messages_.retract(std::exchange(problem_, problem));
    if (!problem.isEmpty()) messages_.warn(problem);
  }
  if (wishes == wishes_) return;
  wishes_ = wishes;

  std::vector<std::shared_ptr<Tracker>> trackers;
  for (const TrackWish& wish : wishes) {
    const auto known = std::ranges::find(trackers_, wish.request, &Tracker::request);
    trackers.push_back(known != trackers_.end() ? *known : std::make_shared<Tracker>(wish.request));
  }
  if (std::exchange(trackers_, trackers) != trackers) {
    read_pointer();
    read_selection();
  }
  std::erase_if(plots_, [&](const TrackPlot& plot) {
    return std::ranges::none_of(wishes, [&](const TrackWish& wish) {
      return wish.request.kind == plot.request.kind && wish.request.signal.same_source(plot.request.signal);
    });
  });

  const auto work = [this, wishes, trackers](const JobControl& job) {
    const auto deliver = [&](const TrackPlot& plot) { job.post([this, plot] { receive(plot); }); };
    for (std::size_t index = 0; index < wishes.size(); ++index)
      deliver(trackers[index]->plot(wishes[index].view, wishes[index].width_px, job.stop,
                                    job.progress.step(index, wishes.size()), deliver));
    return true;
  };
  plotting_.run(
      work, [](bool) {},
      [this](const std::exception_ptr& error) {
        if (!is_cancellation(error)) messages_.report(error);
      });
}

/// It takes the place of those that nobody wishes for any more.
void TrackModel::receive(const TrackPlot& plot) {
  const auto is_alike = [&](const TrackRequest& other) {
    return other.kind == plot.request.kind && other.signal.same_source(plot.request.signal);
  };
  if (std::ranges::none_of(wishes_, is_alike, &TrackWish::request)) return;
  std::erase_if(plots_, [&](const TrackPlot& old) {
    return is_alike(old.request) &&
           (old.request == plot.request || std::ranges::count(wishes_, old.request, &TrackWish::request) == 0);
  });
  plots_.push_back(plot);
  Q_EMIT plots_changed();
}

void TrackModel::start_reading(Task& task, const std::optional<Box>& box, Channel channel,
                               std::vector<Reading>& readings) {
  const ViewState& state = workspace_.state();
  std::map<TrackKind, std::shared_ptr<Tracker>> own;
  for (const auto& tracker : trackers_) {
    if (state.has_input() && tracker->request().signal.same_source({state.side().recording(), channel}))
      own.emplace(tracker->request().kind, tracker);
  }
  if (!box || own.empty()) {
    if (task.is_busy()) task.cancel();
    if (!std::exchange(readings, {}).empty()) Q_EMIT read();
    return;
  }
  const auto work = [own, box, offset_db = offset_db_of(state.calibration())](const JobControl& job) {
    std::vector<Reading> all;
    for (const auto& [kind, tracker] : own) add_readings(*tracker, *box, offset_db, job, all);
    return all;
  };
  task.run(work, [this, &readings](std::vector<Reading> all) {
    readings = std::move(all);
    Q_EMIT read();
  });
}

void TrackModel::read_pointer() {
  const auto& spot = readings_.pointer();
  const bool is_on_active = spot && spot->signal.recording == workspace_.state().side().recording();
  start_reading(pointing_, is_on_active ? std::optional(Box{spot->seconds, spot->seconds}) : std::nullopt,
                spot ? spot->signal.channel : Channel(), at_pointer_);
}

void TrackModel::read_selection() {
  const auto& selection = workspace_.state().selection;
  start_reading(summing_, selection ? std::optional(selection->box) : std::nullopt,
                workspace_.state().has_input() ? workspace_.state().signal().channel : Channel(), of_selection_);
}

}  // namespace hopscope
