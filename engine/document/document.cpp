#include "engine/document/document.hpp"

#include "engine/labels/prefetch.hpp"

namespace hopscope {
namespace {

/// Every edit leaves a list behind. Counting its labels' references down would wait for one cache miss after another.
void delete_with_prefetch(LabelList* list) {
  const std::unique_ptr<LabelList> owner(list);
  for (std::size_t position = 0; position < list->entries.size(); ++position) {
    prefetch_ahead(list->entries, position);
    list->entries[position].label.reset();
  }
}

}  // namespace

void Document::set_labels(LabelList list) { labels_ = {new LabelList(std::move(list)), delete_with_prefetch}; }

bool Document::apply(const Edit& edit, Step step) {
  if (edit.empty()) return false;
  Replayed result = replay(edit, *labels_);
  if (result.effect.empty()) return false;
  set_labels(std::move(result.list));

  if (step == Step::separate || undo_.empty()) undo_.emplace_back();
  undo_.back().push_back(std::move(result.effect));
  if (undo_.size() > most_undo_steps) undo_.pop_front();
  redo_.clear();
  return true;
}

std::size_t Document::travel(History& from, History& to) {
  if (from.empty()) return 0;
  std::vector<Edit> to_reverse = std::move(from.back());
  from.pop_back();

  std::vector<Edit> done;
  std::size_t conflicts = 0;
  for (; !to_reverse.empty(); to_reverse.pop_back()) {
    Replayed result = replay(to_reverse.back().inverse(), *labels_, OnConflict::keep_theirs);
    conflicts = std::max(conflicts, result.conflicts);  // A step's edits concern the same labels.
    if (result.effect.empty()) continue;
    set_labels(std::move(result.list));
    done.push_back(std::move(result.effect));
  }
  if (!done.empty()) to.push_back(std::move(done));
  return conflicts;
}

std::size_t Document::rebase(const LabelSnapshot& sent, const LabelSnapshot& on_disk) {
  if (*on_disk == *sent) {  // Nobody else has written, which is the usual case.
    saved_ = sent;
    return 0;
  }

  saved_ = on_disk;
  if (labels_ == sent) {
    labels_ = on_disk;
    return 0;
  }
  Replayed result = replay(Edit::between(*sent, *labels_), *on_disk);
  set_labels(std::move(result.list));
  return result.conflicts;
}

}  // namespace hopscope
