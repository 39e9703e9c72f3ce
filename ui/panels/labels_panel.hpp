#pragma once

#include <QTableView>

#include "ui/model/label_store.hpp"

namespace hopscope {

/// The labels as an editable table, whose current row is the selection on the picture.
class LabelsPanel : public QTableView {
  Q_OBJECT
 public:
  LabelsPanel(Workspace& workspace, LabelStore& labels);
  /// Starts editing the current label's text.
  void rename_current();

 Q_SIGNALS:
  void editing_finished();

 private:
  void follow_current();

  LabelStore& labels_;
};

}  // namespace hopscope
