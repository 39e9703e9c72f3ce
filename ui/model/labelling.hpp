#pragma once

#include "ui/model/navigator.hpp"

namespace hopscope {

/// What the user does with labels. It ties the selection to the label that it stands for, the chosen one.
class Labelling : public QObject {
  Q_OBJECT
 public:
  Labelling(Workspace& workspace, LabelStore& store, Navigator& navigator, Messages& messages);

  /// Makes the label the selection. Does nothing where there is no such label.
  void choose(LabelId id);
  /// To the next label in time for 1, or the previous for -1, bringing it into view. It wraps round.
  void step(int direction);

  /// Labels the selection or, without one, the cursor, and chooses that label. A selection that is a label already
  /// stays as it is. Returns false, with a warning, where labelling is not possible.
  bool label_selection();
  /// Likewise, with this name, in one step of undo. A label that is chosen gets the name.
  void name_selection(const std::string& name);
  /// As one step of undo.
  void apply(const Edit& edit);
  void replace(LabelId id, const Label& label);
  /// Gives the chosen label the selection's box.
  void move_chosen_to_selection();
  void remove_chosen();
  void import(const LabelSnapshot& more);
  void undo();
  void redo();

 private:
  /// Null, with a warning, where the active side's input cannot have labels.
  OpenDocument* document_or_warn();
  void select_label(LabelId id, bool is_fresh);
  void follow_chosen_label();

  Workspace& workspace_;
  LabelStore& store_;
  Navigator& navigator_;
  Messages& messages_;
  SharedLabel chosen_;  ///< As it was when the selection was last set from it.
  /// The label that the last step of undo added. Its first name joins that step.
  std::optional<LabelId> just_added_;
};

}  // namespace hopscope
