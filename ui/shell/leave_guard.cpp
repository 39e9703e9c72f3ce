#include "ui/shell/leave_guard.hpp"

#include <QLineEdit>

#include "engine/dsp/format.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/save_dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace fs = std::filesystem;

LeaveGuard::LeaveGuard(ShellModels& models, Saver& saver, LiveInput& live, QWidget& window)
    : models_(models), saver_(saver), live_(live), window_(window) {
  const auto go_on_if_waiting = [this] {
    if (request_ && request_->is_waiting) go_on();
  };
  connect(&models.labels, &LabelStore::synced, this, go_on_if_waiting, Qt::QueuedConnection);
  connect(&models.notes, &NoteKeeper::synced, this, go_on_if_waiting, Qt::QueuedConnection);
  connect(&saver, &Saver::ended, this, [this, go_on_if_waiting](bool succeeded) {
    if (!succeeded) request_.reset();  // The user should get to read why.
    go_on_if_waiting();
  });
}

void LeaveGuard::before_replacing(const Proceed& proceed) {
  const auto outcome = [](ViewState& state) { state.side().input = nullptr; };
  start({.outcome = outcome, .proceed = proceed});
}

void LeaveGuard::change(const std::function<void(ViewState&)>& edit) {
  start({.outcome = edit, .proceed = [this, edit] { models_.workspace.change(edit); }});
}

void LeaveGuard::before_quitting(const Proceed& proceed) {
  start({.outcome = close_inputs, .proceed = proceed, .is_quitting = true});
}

bool LeaveGuard::holds_up_quitting() {
  finish_typing();
  const Request quitting{.outcome = close_inputs, .is_quitting = true};
  return unsaved_document(quitting) != nullptr || unsaved_capture(quitting) || saver_.is_busy() ||
         models_.notes.has_unsaved_changes();
}

/// A name that is still in its editor becomes an edit when the editor loses the focus.
void LeaveGuard::finish_typing() {
  if (auto* editor = qobject_cast<QLineEdit*>(window_.focusWidget())) editor->clearFocus();
  Q_EMIT about_to_check();
}

void LeaveGuard::start(Request request) {
  finish_typing();
  if (question_) question_->reject();
  request_ = std::make_shared<Request>(std::move(request));
  if (OpenDocument* document = unsaved_document(*request_)) document->save();  // The trouble may have passed.
  if (request_->is_quitting) models_.notes.try_again();
  go_on();
}

void LeaveGuard::go_on() {
  OpenDocument* document = unsaved_document(*request_);
  request_->is_waiting = (document != nullptr && document->is_saving()) ||
                         (request_->is_quitting && (saver_.is_busy() || models_.notes.is_saving()));
  if (request_->is_waiting) return;

  if (document != nullptr) return ask_about_labels(document);
  if (request_->is_quitting && models_.notes.has_unsaved_changes()) return ask_about_notes();
  if (const auto capture = unsaved_capture(*request_)) return ask_about_capture(capture);
  std::exchange(request_, nullptr)->proceed();
}

ViewState LeaveGuard::outcome_of(const Request& request) const {
  ViewState next = models_.state();
  request.outcome(next);
  return next;
}

OpenDocument* LeaveGuard::unsaved_document(const Request& request) const {
  const ViewState next = outcome_of(request);
  for (OpenDocument* document : models_.labels.all_documents()) {
    const auto is_dropped_with = [&](int side_index) {
      return document == models_.labels.document_of(side_index) &&
             !next.shows(models_.state().sides.at(side_index).recording());
    };
    const bool is_left = request.is_quitting || is_dropped_with(0) || is_dropped_with(1);
    if (is_left && document->has_unsaved_edits()) return document;
  }
  return nullptr;
}

std::shared_ptr<const Recording> LeaveGuard::unsaved_capture(const Request& request) const {
  const ViewState next = outcome_of(request);
  for (const Side& side : models_.state().sides) {
    auto recording = side.recording();
    if (!recording || !side.input->spec.is_live() || recording->length() == 0 || next.shows(recording)) continue;
    const bool is_discarded =
        std::ranges::any_of(request.discarded, [&](const auto& one) { return one.lock() == recording; });
    if (!is_discarded && !saver_.has_saved_whole(recording)) return recording;
  }
  return nullptr;
}

LeaveGuard::Proceed LeaveGuard::while_current(const Proceed& step) {
  return [this, step, request = std::weak_ptr(request_)] {
    if (request_ && request.lock() == request_) step();
  };
}

void LeaveGuard::ask_about_labels(OpenDocument* document) {
  const Proceed discard = while_current([this, document = QPointer(document)] {
    if (document) document->abandon_unsaved_edits();
    go_on();
  });
  const Proceed save_elsewhere = [this, discard, labels = document->document().labels()] {
    ask_label_table_path(window_, saver_.suggested_name("-labels"),
                         [this, discard, labels](const fs::path& path, LabelFormat format) {
                           saver_.export_labels(labels, path, format, discard);
                         });
  };
  question_ = ask_question(
      &window_, tr("Some labels are not saved"),
      tr("%1\n\nSave all the labels as a table somewhere else, to import them later?").arg(document->problem()),
      {{.text = tr("Save…"), .tip = tr("Choose a file for the labels"), .act = save_elsewhere},
       {.text = tr("Discard"), .tip = tr("Lose the edits that are not saved"), .act = discard}});
}

void LeaveGuard::ask_about_notes() {
  const Proceed try_again = while_current([this] {
    models_.notes.try_again();
    go_on();
  });
  const Proceed discard = while_current([this] {
    models_.notes.abandon_unsaved_changes();
    go_on();
  });
  question_ = ask_question(
      &window_, tr("Some notes are not saved"),
      tr("%1\n\nThey hold a time, a track or a calibration that you have set.").arg(models_.notes.problem()),
      {{.text = tr("Try again"), .tip = tr("Make room first, or allow writing"), .act = try_again},
       {.text = tr("Discard"), .tip = tr("Lose the changes that are not saved"), .act = discard}});
}

void LeaveGuard::ask_about_capture(const std::shared_ptr<const Recording>& capture) {
  const Proceed discard = while_current([this, capture] {
    request_->discarded.emplace_back(capture);
    go_on();
  });
  // The capture goes on until a name has been chosen, in case the user thinks better of it.
  const Proceed save = [this, capture, then = while_current([this] { go_on(); })] {
    ask_sound_path(window_, "capture", [this, capture, then](const fs::path& path) {
      saver_.save_whole(live_.is_capturing_into(capture) ? live_.stop() : capture, path, then);
    });
  };

  const double held_s = static_cast<double>(capture->length() - capture->oldest()) / capture->rate_hz();
  const QString length =
      QString::fromStdString(held_s < 60 ? format_duration(held_s) : format_minutes(held_s, 0) + " min");
  question_ = ask_question(&window_, tr("Save the live capture?"),
                           tr("It holds %1 of sound, which is in no file and will otherwise be lost.").arg(length),
                           {{.text = tr("Save…"), .tip = tr("Choose a file for the sound"), .act = save},
                            {.text = tr("Discard"), .tip = tr("Lose this sound"), .act = discard}});
}

}  // namespace hopscope
