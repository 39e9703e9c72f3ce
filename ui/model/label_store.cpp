#include "ui/model/label_store.hpp"

namespace hopscope {

LabelStore::LabelStore(Workspace& workspace, Activities& activities, Messages& messages, DocumentStore::Access access)
    : workspace_(workspace), activities_(activities), messages_(messages), access_(access) {
  workspace.on_change(Aspect::recording, this, [this] { follow_side_a(); });
  // Queued, since a document cannot be destroyed from inside its own signal.
  connect(this, &LabelStore::synced, this, &LabelStore::close_unneeded, Qt::QueuedConnection);
}

LabelSnapshot LabelStore::labels() const {
  static const LabelSnapshot none = std::make_shared<const LabelList>();
  return current_ != nullptr ? current_->document().labels() : none;
}

std::vector<OpenDocument*> LabelStore::all_documents() const {
  std::vector<OpenDocument*> documents;
  for (const Entry& entry : entries_) documents.push_back(entry.document.get());
  return documents;
}

LabelStore::Entry& LabelStore::entry_for(const InputSpec& spec) {
  const std::filesystem::path home = LabelPlaces::of(spec).home;
  const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.document->home() == home; });
  if (known != entries_.end()) return *known;

  auto document = std::make_unique<OpenDocument>(spec, access_, activities_, messages_);
  connect(document.get(), &OpenDocument::synced, this, &LabelStore::synced);
  connect(document.get(), &OpenDocument::changed, this, [this, sender = document.get()] {
    if (sender == current_) Q_EMIT changed();
  });
  return entries_.emplace_back(Entry{.document = std::move(document)});
}

void LabelStore::follow_side_a() {
  const auto& input = workspace_.state().sides[0].input;
  // Only B's may have changed. A renamed recording could not be found by its name again.
  const auto is_current = [&](const Entry& entry) {
    return entry.document.get() == current_ && entry.recording.lock() == input->recording;
  };
  if (input && std::ranges::any_of(entries_, is_current)) return;

  OpenDocument* const before = std::exchange(current_, nullptr);
  if (input && LabelPlaces::exist_for(input->spec)) {
    Entry& entry = entry_for(input->spec);
    entry.recording = input->recording;
    current_ = entry.document.get();
  }
  if (current_ != before) Q_EMIT changed();
}

void LabelStore::close_unneeded() {
  std::erase_if(entries_,
                [](const Entry& entry) { return entry.recording.expired() && !entry.document->has_unsaved_edits(); });
}

}  // namespace hopscope
