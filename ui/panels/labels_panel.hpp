#pragma once

#include <QTableView>

#include "ui/panels/label_table_model.hpp"

namespace hopscope {

/// The labels as an editable table, whose selected row is the chosen label on the picture.
class LabelsPanel : public QTableView {
  Q_OBJECT
 public:
  explicit LabelsPanel(Context& context);
  /// Starts editing the chosen label's text.
  void rename_chosen();

 Q_SIGNALS:
  void editing_finished();

 protected:
  bool event(QEvent* event) override;

 private:
  /// With the headings, as a spreadsheet takes it.
  void copy_chosen() const;
  std::optional<int> chosen_row() const;
  void show_chosen();
  void choose_row(const QItemSelection& selected);
  void close_editor_of_removed_label();

  Context& context_;
  LabelTableModel* labels_;
};

}  // namespace hopscope
