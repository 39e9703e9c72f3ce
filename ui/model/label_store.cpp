#include "ui/model/label_store.hpp"

namespace hopscope {

LabelStore::LabelStore(Workspace& workspace, Activities& activities, Messages& messages, DocumentStore::Access access)
    : workspace_(workspace), activities_(activities), messages_(messages), access_(access) {
  workspace.on_change(Aspect::input | Aspect::arrangement, this, [this] { follow_sides(); });
  // Queued, since a document cannot be destroyed from inside its own signal.
  connect(this, &LabelStore::synced, this, &LabelStore::close_unneeded, Qt::QueuedConnection);
}

LabelSnapshot LabelStore::labels_of(int side_index) const {
  static const LabelSnapshot none = std::make_shared<const LabelList>();
  const OpenDocument* open = document_of(side_index);
  return open != nullptr ? open->document().labels() : none;
}

std::vector<OpenDocument*> LabelStore::all_documents() const {
  std::vector<OpenDocument*> documents;
  for (const Entry& entry : entries_) documents.push_back(entry.document.get());
  return documents;
}

LabelStore::Entry& LabelStore::entry_for(const Input& input) {
  const std::filesystem::path home = LabelPlaces::of(input.spec).home;
  const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
    // A timeline's document holds on to it, and so serves no other.
    return !input.spec.timeline && entry.document->home() == home && entry.time_base == input.info.time_base;
  });
  if (known != entries_.end()) return *known;

  auto document = std::make_unique<OpenDocument>(input, access_, activities_, messages_);
  connect(document.get(), &OpenDocument::synced, this, &LabelStore::synced);
  connect(document.get(), &OpenDocument::changed, this, [this, sender = document.get()] {
    if (std::ranges::count(shown_, sender) > 0) Q_EMIT changed();
  });
  return entries_.emplace_back(Entry{.time_base = input.info.time_base, .document = std::move(document)});
}

OpenDocument* LabelStore::document_for(const std::shared_ptr<const Input>& input) {
  if (!input) return nullptr;
  // A recording that has been renamed could not be found by its name again.
  for (const Entry& entry : entries_) {
    if (std::ranges::any_of(entry.recordings, [&](const auto& one) { return one.lock() == input->recording; }))
      return entry.document.get();
  }
  // Stored labels can be placed only once all gaps are known.
  if (!LabelPlaces::exist_for(input->spec) || input->info.awaits_gaps) return nullptr;
  Entry& entry = entry_for(*input);
  entry.recordings.emplace_back(input->recording);
  return entry.document.get();
}

void LabelStore::follow_sides() {
  const ViewState& state = workspace_.state();
  const std::pair before{shown_, document()};
  shown_ = {document_for(state.sides[0].input), document_for(state.sides[1].input)};
  active_ = state.active;
  if (std::pair(shown_, document()) != before) Q_EMIT changed();
}

void LabelStore::close_unneeded() {
  const auto is_gone = [this](const std::weak_ptr<const Recording>& held) {
    const auto recording = held.lock();
    return !recording || (recording->has_many_files() && !workspace_.state().shows(recording));
  };
  std::erase_if(entries_, [&](const Entry& entry) {
    return std::ranges::all_of(entry.recordings, is_gone) && !entry.document->has_unsaved_edits();
  });
}

}  // namespace hopscope
