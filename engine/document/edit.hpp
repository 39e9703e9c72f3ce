#pragma once

#include <limits>

#include "engine/labels/entry_writer.hpp"
#include "engine/labels/label_list.hpp"

/// Edits as values, which can be turned round, and replayed on labels that someone else has changed meanwhile.
namespace hopscope {

struct LabelChange {
  static constexpr std::size_t at_end = std::numeric_limits<std::size_t>::max();

  LabelId id{};
  SharedLabel before;  ///< Null where the label is added.
  SharedLabel after;   ///< Null where it is removed.
  /// Its place in whichever list has it, so that undoing a removal puts it back where it was.
  std::size_t position = at_end;
};

/// One step of undo. It changes no label twice.
struct Edit {
  std::vector<LabelChange> labels;
  LabelColumns columns_before;
  LabelColumns columns_after;
  /// New ones, and later copies. They only say where the user stands, so undo leaves them alone.
  std::vector<StoredReview> reviews = {};

  static Edit adding(LabelId id, Label label);
  /// These two are empty where the list has no such label.
  static Edit replacing(const LabelList& list, LabelId id, Label label);
  static Edit removing(const LabelList& list, LabelId id);
  /// Adds the columns of `more`, and those of its labels that `list` has no equal of.
  static Edit importing(const LabelList& list, const LabelList& more);
  /// What turns one list into the other.
  static Edit between(const LabelList& before, const LabelList& after);

  bool empty() const { return labels.empty() && columns_before == columns_after && reviews.empty(); }
  Edit inverse() const;
};

/// What to do where the list's label and the edit's have both changed the same thing, in different ways.
enum class OnConflict {
  keep_both,    ///< The edit's version is added as a label of its own.
  keep_theirs,  ///< For undo, which must not take back anyone else's work.
};

struct Replayed {
  LabelList list;
  Edit effect;  ///< What was really done.
  /// Labels that were kept in two versions, or kept against a removal.
  std::size_t conflicts = 0;
};

/// Applies an edit to a list that need not be the one it was made on. Changes to different parts of one label combine,
/// and a changed label outlasts a removal. Doing it a second time changes nothing more.
Replayed replay(const Edit& edit, const LabelList& list, OnConflict on_conflict = OnConflict::keep_both);

}  // namespace hopscope
