#pragma once

#include <deque>

#include "engine/document/edit.hpp"

namespace hopscope {

/// What the user has added to a recording, with one stack of undo. It touches no file: DocumentStore does that, on
/// another thread, with the snapshots that this hands out. One thread at a time may use it.
class Document {
 public:
  static constexpr std::size_t most_undo_steps = 1000;

  /// Never null. The pointer changes whenever the labels do.
  const LabelSnapshot& labels() const { return labels_; }
  /// The labels as they were last known to be on disk.
  const LabelSnapshot& saved_labels() const { return saved_; }
  bool is_dirty() const { return labels_ != saved_; }

  enum class Step {
    separate,
    joined,  ///< Undone together with the step before, as naming a label is with drawing it.
  };
  /// Clears what could be redone. Returns false, and does nothing, where the edit changes nothing.
  bool apply(const Edit& edit, Step step = Step::separate);

  bool can_undo() const { return !undo_.empty(); }
  bool can_redo() const { return !redo_.empty(); }
  /// These leave alone whatever someone else has changed since, and return how many labels that was.
  std::size_t undo() { return travel(undo_, redo_); }
  std::size_t redo() { return travel(redo_, undo_); }

  /// Takes in what is on disk now that `sent`, an earlier labels(), has been merged into it. Edits made since then are
  /// replayed on top, as are those that could not be stored, and leave the document dirty. Returns how many of them
  /// conflicted.
  std::size_t rebase(const LabelSnapshot& sent, const LabelSnapshot& on_disk, const Edit& unsaved = {});

 private:
  /// For each step, the edits that were done, in order.
  using History = std::deque<std::vector<Edit>>;

  std::size_t travel(History& from, History& to);

  LabelSnapshot saved_ = std::make_shared<const LabelList>();
  LabelSnapshot labels_ = saved_;
  History undo_;
  History redo_;
};

}  // namespace hopscope
