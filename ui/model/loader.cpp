#include "ui/model/loader.hpp"

#include "engine/audio/radio/sigmf_files.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/opening/opening.hpp"

namespace hopscope {
namespace {

constexpr double show_every_ms = 120;

struct Opened {
  Input input;
  FileStamp stamp;
  double open_ms;
};

/// How long a recording that has this much so far may turn out to be.
double expected_duration_s(double so_far_s, std::optional<double> fraction) {
  constexpr double guessed_fraction = 0.3;
  constexpr double margin = 1.03;  // Slightly too long is better than a second change of zoom.
  return so_far_s / std::clamp(fraction.value_or(guessed_fraction) / margin, 1e-4, 1.0);
}

/// A timeline's files may have thousands of warnings, which its file list shows.
void tell_of(const Input& input, Messages& messages) {
  const Timeline* timeline = timeline_of(input);
  const Warnings& warnings = input.info.warnings;
  constexpr std::size_t most_told = 2;
  if (timeline == nullptr || warnings.size() <= most_told) {
    messages.warn(warnings);
  } else {
    messages.warn(Loader::tr("%1 There are %2 more problems; the Files tab lists them.")
                      .arg(QString::fromStdString(warnings.front()))
                      .arg(warnings.size() - 1));
  }
  if (const std::size_t count = timeline != nullptr ? timeline->others().group_names.size() : 0;
      count > 1 && timeline->others().own_group == 0)
    messages.warn(
        Loader::tr(
            "These files make %1 timelines, of different recorders, kinds or clocks. The Files tab has the others.")
            .arg(count));
}

/// A fault turns up on whichever thread reads, and the recording may outlive its window.
void pass_on_faults(const Recording& recording, Messages& messages) {
  const std::shared_ptr<Messages> relay(new Messages, [](Messages* unused) { unused->deleteLater(); });
  QObject::connect(relay.get(), &Messages::warned, &messages, &Messages::warned);
  recording.faults().listen([relay](const std::string& sentence) { relay->warn(QString::fromStdString(sentence)); });
}

}  // namespace

Loader::Opening::Opening(Activities& activities, SideId side, std::optional<SettingsChoice> choice)
    : side(side), choice(std::move(choice)), task(activities, tr("Opening"), Priority::interactive) {}

Loader::Loader(Workspace& workspace, const ViewMemory& views, Activities& activities, Messages& messages)
    : workspace_(workspace), views_(views), activities_(activities), messages_(messages) {
  workspace.on_change(Aspect::recording | Aspect::arrangement, this, [this] { drop_unwanted(); });
}

bool Loader::is_busy() const {
  return std::ranges::any_of(openings_, [](const Opening& opening) { return opening.task.is_busy(); });
}

void Loader::open(InputSpec spec, const std::optional<SettingsChoice>& choice, Gaps gaps) {
  if (spec.timeline) {
    const bool chooses = gaps == Gaps::as_suits && !spec.timeline->closes_gaps;
    const std::optional<bool> were_closed = chooses ? views_.closed_gaps(spec) : std::nullopt;
    spec.timeline->closes_gaps = were_closed.value_or(spec.timeline->closes_gaps);
    spec.timeline->closes_wide_gaps = chooses && !were_closed;
  }
  cancel();
  messages_.clear();
  std::erase_if(openings_, [](const Opening& opening) { return !opening.task.is_busy(); });
  Opening* const opening = &openings_.emplace_back(activities_, workspace_.state().side().id, choice);
  if (!choice || (!choice->preset && choice->words.empty())) opening->recalled = views_.recall(spec);

  const auto work = [this, opening, spec](const JobControl& job) {
    const Stopwatch stopwatch;
    const FileStamp stamp = spec.is_file() ? FileStamp::of(radio::own_path_of(spec.path)) : FileStamp();
    double next_showing_ms = show_every_ms;
    const LoadObserver observer = [&](const Input& so_far, std::optional<double> fraction) {
      if (fraction) job.progress.report(*fraction);
      if (stopwatch.elapsed_ms() < next_showing_ms) return;
      next_showing_ms = stopwatch.elapsed_ms() + show_every_ms;
      job.post([this, opening, so_far, fraction] { show_part(*opening, so_far, fraction); });
    };
    Input input = open_any(spec, job.stop, observer, job.progress);
    offer_summaries(input);
    return Opened{.input = input, .stamp = stamp, .open_ms = stopwatch.elapsed_ms()};
  };
  const auto done = [this, opening](const Opened& result) {
    if (!deliver(*opening, result.input, 0)) return;
    opening->shown.reset();
    tell_of(result.input, messages_);
    pass_on_faults(*result.input.recording, messages_);
    if (const auto unscaled = result.input.recording->unscaled()) pass_on_faults(*unscaled, messages_);
    Q_EMIT opened(result.input, result.stamp, result.open_ms);
  };
  opening->task.run(work, done, [this, opening, spec, choice](const std::exception_ptr& error) {
    fail(*opening, error);
    ask_for_what_is_lacking(spec, choice, error);
  });
}

void Loader::ask_for_what_is_lacking(const InputSpec& spec, const std::optional<SettingsChoice>& choice,
                                     const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const FileError& lack) {
    const bool has_answer = lack.fault() == FileFault::unknown_rate || lack.fault() == FileFault::doubtful_iq;
    if (has_answer && spec.is_file()) Q_EMIT lacks_answer(spec, choice, lack);
  } catch (...) {
    return;  // The user has been told of it.
  }
}

void Loader::open_alike(const InputSpec& spec) {
  open(spec);
  openings_.back().recalled.reset();
  openings_.back().keeps_view = true;
}

void Loader::show_part(Opening& opening, const Input& input, std::optional<double> fraction) {
  // A time range needs the whole length to be checked.
  if ((opening.choice && opening.choice->words.contains("time")) ||
      (opening.recalled && opening.recalled->contains("time")))
    return;
  // Each new estimate changes the zoom, so it is revised only when the recording outgrows it.
  const double so_far_s = input.recording->duration_s();
  if (so_far_s > opening.expected_s) opening.expected_s = expected_duration_s(so_far_s, fraction);
  opening.is_decoded = opening.is_decoded || input.recording->is_growing();
  deliver(opening, input, input.recording->is_growing() ? opening.expected_s : 0);
}

bool Loader::deliver(Opening& opening, const Input& input, double expected_s) {
  ViewState next = workspace_.state();
  const bool is_first = !opening.shown;
  try {
    if (is_first) {
      show_input(next, next.index_of(opening.side).value(), input, opening.choice, expected_s);
      if (opening.recalled) restore_view(next, *opening.recalled);
      if (opening.keeps_view) keep_view(next, workspace_.state());
    } else {
      update_input(next, input.recording, input, expected_s);
    }
    opening.shown = input;
    workspace_.commit(std::move(next));
    return true;
  } catch (const UsageError&) {
    if (is_first) opening.shown.reset();
    fail(opening, std::current_exception());
    return false;
  }
}

void Loader::give_up(Opening& opening) {
  opening.task.cancel();
  const auto part = std::exchange(opening.shown, std::nullopt);
  if (!part || !workspace_.state().shows(part->recording)) return;

  workspace_.change(update_input, part->recording, *part, 0);
  if (opening.is_decoded) {
    messages_.warn(
        tr("Opening stopped early, so only the first %1 s are shown.").arg(part->recording->duration_s(), 0, 'f', 1));
  }
}

void Loader::fail(Opening& opening, const std::exception_ptr& error) {
  give_up(opening);
  if (is_cancellation(error)) return;
  messages_.report(error);
  Q_EMIT failed(error);
}

void Loader::cancel() {
  const ViewState& state = workspace_.state();
  for (Opening& opening : openings_) {
    if (!opening.task.is_busy()) continue;
    // One that also shows on the other side, because it was pinned there, goes on for that.
    const bool is_for_active_side = opening.shown
                                        ? opening.shown->recording != state.sides.at(1 - state.active).recording()
                                        : opening.side == state.side().id;
    if (is_for_active_side) give_up(opening);
  }
}

void Loader::drop_unwanted() {
  const ViewState& state = workspace_.state();
  for (Opening& opening : openings_) {
    const bool is_wanted =
        opening.shown ? state.shows(opening.shown->recording) : state.index_of(opening.side).has_value();
    if (!is_wanted && opening.task.is_busy()) give_up(opening);
  }
}

}  // namespace hopscope
