#include "ui/model/open_document.hpp"

#include "engine/document/timeline_store.hpp"

namespace hopscope {
namespace {

constexpr int news_every_ms = 500;

}  // namespace

OpenDocument::OpenDocument(const Input& recording, DocumentStore::Access access, Activities& activities,
                           Messages& messages)
    : messages_(messages),

      store_(make_label_keeper(recording, access)),
      disk_(activities, {}, Priority::interactive, Task::Order::all_in_turn),
      importing_(activities, tr("Importing"), Priority::interactive, Task::Order::all_in_turn) {
  connect(&news_timer_, &QTimer::timeout, this, &OpenDocument::look_for_news);
  news_timer_.start(news_every_ms);
  sync(tr("Reading labels"), false);
}

OpenDocument::~OpenDocument() {
  disconnect();
  while (is_saving()) {
    importing_.finish();
    disk_.finish();
  }
  disk_.cancel();  // What is left only reads.
}

void OpenDocument::apply(const Edit& edit, Document::Step step) {
  if (document_.apply(edit, step)) edited();
}

void OpenDocument::report_kept(std::size_t kept) {
  if (kept > 0) messages_.remark(tr("Labels that someone else has changed since were left as they are."));
  edited();
}

void OpenDocument::edited() {
  is_abandoned_ = false;
  save();
  Q_EMIT changed();
}

void OpenDocument::import(const LabelSnapshot& more) {
  is_abandoned_ = false;
  if (!is_loaded_) return early_imports_.push_back(more);

  const auto work = [more, labels = document_.labels()](const JobControl& job) {
    Edit edit = Edit::importing(*labels, *more);
    throw_if_stopped(job.stop);
    return edit;
  };
  const auto done = [this](const Edit& edit) {
    apply(edit);
    Q_EMIT synced();
  };
  importing_.run(work, done, [this](const std::exception_ptr& error) {
    messages_.report(error);
    Q_EMIT synced();
  });
}

void OpenDocument::save() {
  was_cancelled_ = false;
  if (!disk_.is_busy() && (document_.is_dirty() || !is_loaded_)) sync(tr("Saving labels"), false);
}

void OpenDocument::look_for_news() {
  if (disk_.is_busy() || was_cancelled_) return;
  // A dirty document here is one whose save has failed. Trying again is housekeeping, and so has no title.
  if (!document_.is_dirty() || !is_abandoned_) sync({}, is_loaded_ && !document_.is_dirty());
}

void OpenDocument::sync(const QString& title, bool only_if_news) {
  const LabelSnapshot sent = document_.labels();
  const auto work = [store = store_, saved = document_.saved_labels(), sent, only_if_news](const JobControl& job) {
    using Result = std::optional<DocumentStore::Synced>;
    return only_if_news && !store->may_have_news() ? Result()
                                                   : Result(store->sync(*saved, *sent, job.stop, job.progress));
  };
  const auto done = [this, sent](const std::optional<DocumentStore::Synced>& result) {
    const bool has_newer_edits = document_.labels() != sent;
    if (result) take_in(sent, *result);
    if (problem_.isEmpty() || has_newer_edits) save();  // What has just failed waits for the timer.
    Q_EMIT synced();
  };
  disk_.set_title(title);
  disk_.run(work, done, [this](const std::exception_ptr& error) {
    was_cancelled_ = is_cancellation(error);
    note_failure(was_cancelled_ ? tr("It was cancelled.") : sentence_for(error));
    Q_EMIT synced();
  });
}

void OpenDocument::take_in(const LabelSnapshot& sent, const DocumentStore::Synced& result) {
  const LabelSnapshot before = document_.labels();
  const std::size_t conflicts = result.conflicts + document_.rebase(sent, result.labels, result.unsaved);
  path_ = result.path;

  is_loaded_ = true;

  if (result.unsaved.empty()) messages_.retract(std::exchange(warning_, {}));
  messages_.warn(result.warnings);
  if (conflicts > 0) {
    messages_.warn(
        tr("Someone else changed the same labels at the same time. Nothing was lost: where two versions "
           "disagree, both are kept."));
  }
  if (!result.unsaved.empty()) {
    note_failure(QString::fromStdString(result.problem));
  } else if (!std::exchange(problem_, {}).isEmpty() && !document_.is_dirty()) {
    messages_.remark(tr("The labels are saved now."));
  }
  if (document_.labels() != before) Q_EMIT changed();
  for (const LabelSnapshot& more : std::exchange(early_imports_, {})) import(more);
}

void OpenDocument::note_failure(const QString& problem) {
  if (std::exchange(problem_, problem) == problem && !was_cancelled_) return;

  messages_.retract(warning_);
  if (!document_.is_dirty()) {
    warning_ = tr("The stored labels have not been read. %1").arg(problem);
  } else if (was_cancelled_) {
    warning_ = tr("Saving was cancelled. The labels will be saved with the next edit.");
  } else {
    warning_ = tr("The labels are not saved. %1 Hopscope keeps trying; File > Export > Labels saves them elsewhere.")
                   .arg(problem);
  }
  messages_.warn(warning_);
}

}  // namespace hopscope
