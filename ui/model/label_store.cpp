#include "ui/model/label_store.hpp"

#include "engine/document/label_places.hpp"
#include "engine/labels/verdicts.hpp"

namespace hopscope {

LabelStore::LabelStore(Workspace& workspace, Activities& activities, Messages& messages, DocumentStore::Access access)
    : workspace_(workspace), activities_(activities), messages_(messages), access_(access) {
  workspace.on_change(Aspect::input | Aspect::arrangement, this, [this] { follow_sides(); });
  // Queued, since a document cannot be destroyed from inside its own signal.
  connect(this, &LabelStore::synced, this, &LabelStore::close_unneeded, Qt::QueuedConnection);
  follow_labels();
}

LabelSnapshot LabelStore::labels_of(int side_index) const { return in_use_.at(side_index); }

LabelSnapshot LabelStore::all_labels() const { return all_.at(active_); }

void LabelStore::follow_labels() {
  static const LabelSnapshot none = std::make_shared<const LabelList>();
  for (std::size_t side = 0; side < shown_.size(); ++side) {
    const LabelSnapshot all = shown_.at(side) != nullptr ? shown_.at(side)->document().labels() : none;
    if (std::exchange(all_.at(side), all) == all) continue;

    // Where only a rejected hit or a review has changed, nothing need be drawn again.
    LabelSnapshot& before = in_use_.at(side);
    const LabelSnapshot now = shows_rejected_ ? all : without_rejected(all, before ? *before : *none);
    if (!before || before->entries != now->entries || before->columns != now->columns) before = now;
  }
  Q_EMIT changed();
}

void LabelStore::show_rejected(bool is_shown) {
  shows_rejected_ = is_shown;
  all_ = in_use_ = {};
  follow_labels();
}

std::vector<OpenDocument*> LabelStore::all_documents() const {
  std::vector<OpenDocument*> documents;
  for (const Entry& entry : entries_) documents.push_back(entry.document.get());
  return documents;
}

LabelStore::Entry& LabelStore::entry_for(const Input& input) {
  const std::filesystem::path home = label_home_of(input.spec);
  const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.home == home && entry.identity == input.identity && entry.time_base == input.info.time_base;
  });
  if (known != entries_.end()) return *known;

  auto document = std::make_unique<OpenDocument>(input, access_, activities_, messages_);
  connect(document.get(), &OpenDocument::synced, this, &LabelStore::synced);
  connect(document.get(), &OpenDocument::changed, this, [this, sender = document.get()] {
    if (std::ranges::count(shown_, sender) > 0) follow_labels();
  });
  return entries_.emplace_back(Entry{
      .home = home, .identity = input.identity, .time_base = input.info.time_base, .document = std::move(document)});
}

OpenDocument* LabelStore::document_for(const std::shared_ptr<const Input>& input) {
  if (!input) return nullptr;
  // A recording that has been renamed could not be found by its name again.
  for (const Entry& entry : entries_) {
    if (std::ranges::any_of(entry.recordings, [&](const auto& one) { return one.lock() == input->recording; }))
      return entry.document.get();
  }
  // Stored labels can be placed only once all gaps are known.
  if (!can_have_labels(input->spec) || input->info.awaits_gaps) return nullptr;
  Entry& entry = entry_for(*input);
  entry.recordings.emplace_back(input->recording);
  return entry.document.get();
}

void LabelStore::follow_sides() {
  const ViewState& state = workspace_.state();
  const std::pair before{shown_, document()};
  shown_ = {document_for(state.sides[0].input), document_for(state.sides[1].input)};
  active_ = state.active;
  if (std::pair(shown_, document()) != before) follow_labels();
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
