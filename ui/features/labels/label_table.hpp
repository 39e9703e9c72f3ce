#pragma once

#include <QTableView>

#include "ui/features/labels/label_feature.hpp"
#include "ui/features/labels/label_table_model.hpp"

namespace hopscope {

/// The labels as an editable table, whose selected row is the chosen label on the picture.
class LabelTable : public QTableView {
  Q_OBJECT
 public:
  explicit LabelTable(LabelModels& models);

  LabelTableModel& rows() { return *labels_; }
  /// Rising.
  std::vector<int> selected_rows() const;
  /// And scrolls to it.
  void show_derived(const std::string& name, bool is_shown);
  /// Starts editing the chosen label's text or, with the focus, the current cell. It goes into all selected rows.
  void rename_chosen();
  /// Or else the chosen label.
  void remove_selected();
  /// The selected ones, or else all: with the headings, as a spreadsheet takes them.
  void copy_rows() const;

 Q_SIGNALS:
  /// An edit is over that was started from outside the table, so the focus should go back.
  void visit_ended();

 protected:
  bool event(QEvent* event) override;

 private:
  void fit_columns(int first, int last);
  std::optional<int> chosen_row() const;
  void show_chosen();
  void choose_row(const QItemSelection& selected);
  void close_editor_of_removed_label();

  LabelModels& models_;
  LabelTableModel* labels_;
  bool is_visited_ = false;
};

}  // namespace hopscope
