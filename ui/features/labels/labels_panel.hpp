#pragma once

#include <QLabel>
#include <QMenu>

#include "ui/features/labels/label_feature.hpp"
#include "ui/features/labels/label_table.hpp"

namespace hopscope {

/// The label table, under the controls that filter it, choose its columns and work on its selected rows.
class LabelsPanel : public QWidget {
  Q_OBJECT
 public:
  explicit LabelsPanel(LabelModels& models);

  LabelTable& table() { return *table_; }

 Q_SIGNALS:
  void export_requested();

 protected:
  void showEvent(QShowEvent* /*event*/) override { follow(); }
  void hideEvent(QHideEvent* /*event*/) override { follow(); }

 private:
  QWidget* make_set_tabs();
  QMenu* make_column_menu();
  void ask_new_column();
  void ask_edit_rows();
  void follow();

  LabelModels& models_;
  LabelTable* table_;
  QLabel* count_;
  std::vector<std::pair<QToolButton*, ColumnChoice>> set_tabs_;
};

}  // namespace hopscope
