#include "engine/document/document.hpp"

namespace hopscope {

bool Document::apply(const Edit& edit, Step step) {
  if (edit.empty()) return false;
  Replayed result = replay(edit, *labels_);
  if (result.effect.empty() && result.list.reviews == labels_->reviews) return false;
  labels_ = share(std::move(result.list));
  if (result.effect.empty()) return true;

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
    labels_ = share(std::move(result.list));
    done.push_back(std::move(result.effect));
  }
  if (!done.empty()) to.push_back(std::move(done));
  return conflicts;
}

std::size_t Document::rebase(const LabelSnapshot& sent, const LabelSnapshot& on_disk, const Edit& unsaved) {
  if (*on_disk == *sent) {  // Nobody else has written, which is the usual case.
    saved_ = sent;
    return 0;
  }
  saved_ = on_disk;
  LabelSnapshot labels = on_disk;
  std::size_t conflicts = 0;
  for (const Edit& edit : {unsaved, Edit::between(*sent, *labels_)}) {
    if (edit.empty()) continue;
    Replayed result = replay(edit, *labels);
    labels = share(std::move(result.list));
    conflicts += result.conflicts;
  }
  if (labels == on_disk || *labels != *labels_) labels_ = labels;
  return conflicts;
}

}  // namespace hopscope
