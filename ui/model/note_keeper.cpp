#include "ui/model/note_keeper.hpp"

namespace hopscope {

NoteKeeper::NoteKeeper(const Workspace& workspace, Loader& loader, Activities& activities, Messages& messages,
                       bool tidies)
    : workspace_(workspace),
      loader_(loader),
      messages_(messages),
      task_(activities, {}, Priority::ordinary, Task::Order::all_in_turn) {
  connect(&loader, &Loader::opened, this, [this, tidies](const Input& input) {
    if (tidies && (input.spec.is_file() || input.spec.timeline)) gather(opened_for(input));
  });

  constexpr int try_every_ms = 1000;
  connect(&timer_, &QTimer::timeout, this, [this] {
    std::erase_if(opened_, [](const Opened& one) { return one.recording.expired(); });
    try_again();
    if (task_.is_busy()) return;
    for (const Opened& one : opened_) {
      if (one.should_gather) gather(one);
    }
  });
  timer_.start(try_every_ms);
}

NoteKeeper::~NoteKeeper() {
  disconnect();
  for (Opened& one : opened_) one.recording.reset();
  for (Change& change : unsaved_) change.done = nullptr;
  while (is_saving()) task_.finish();
}

NoteKeeper::Opened& NoteKeeper::opened_for(const Input& input) {
  const auto known =
      std::ranges::find_if(opened_, [&](const Opened& one) { return one.recording.lock() == input.recording; });
  return known != opened_.end() ? *known
                                : opened_.emplace_back(Opened{input.recording, std::make_shared<NoteStore>(input)});
}

void NoteKeeper::note_waiting(const std::shared_ptr<NoteStore>& store, bool has_waiting) {
  for (Opened& one : opened_) {
    if (one.store == store) one.should_gather = has_waiting;
  }
}

void NoteKeeper::gather(const Opened& opened) {
  const auto work = [store = opened.store](const JobControl& job) { return store->gather(job.stop); };
  task_.set_title({});
  task_.run(work, [this, opened](const NoteStore::Synced& result) {
    note_waiting(opened.store, result.has_waiting);
    try_again();
    const auto input = workspace_.state().side().input;
    if (result.has_found_more && input && input->recording == opened.recording.lock() && !loader_.is_busy())
      loader_.open_alike(input->spec);
  });
}

void NoteKeeper::save(const Input& input, const std::filesystem::path& subject, const SettingWords& changes,
                      const Done& done) {
  unsaved_.push_back({opened_for(input).store, subject, changes, done});
  try_again();
}

void NoteKeeper::try_again() {
  if (unsaved_.empty() || task_.is_busy()) return;
  const Change& change = unsaved_.front();
  task_.set_title(problem_.isEmpty() ? tr("Saving notes") : QString());
  task_.run([store = change.store, subject = change.subject,
             options = change.options](const JobControl& job) { return store->save(subject, options, job.stop); },
            [this, store = change.store](const NoteStore::Synced& result) { end_try(store, result); },
            [this](const std::exception_ptr& error) { fail_try(error); });
}

void NoteKeeper::end_try(const std::shared_ptr<NoteStore>& store, const NoteStore::Synced& result) {
  if (unsaved_.empty()) return;
  const Done done = unsaved_.front().done;
  unsaved_.pop_front();
  if (result.has_waiting) note_waiting(store, true);
  messages_.retract(std::exchange(warning_, {}));
  if (!std::exchange(problem_, {}).isEmpty()) messages_.remark(tr("The notes are saved now."));

  try_again();
  if (done) done(true);
  messages_.warn(result.warnings);  // After `done`, which may open the recording again and so clear the warnings.
  Q_EMIT synced();
}

/// Later changes wait their turn, since they may be of the same options.
void NoteKeeper::fail_try(const std::exception_ptr& error) {
  problem_ = is_cancellation(error) ? tr("It was cancelled.") : sentence_for(error);
  bool is_news = false;
  for (std::size_t index = 0; index < unsaved_.size(); ++index) {
    if (const Done done = std::exchange(unsaved_[index].done, nullptr)) {
      done(false);
      is_news = true;
    }
  }
  if (is_news || warning_.isEmpty()) {
    warning_ = tr("The notes are not saved. %1 Hopscope keeps trying.").arg(problem_);
    messages_.warn(warning_);
  }
  Q_EMIT synced();
}

}  // namespace hopscope
