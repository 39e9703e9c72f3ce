#pragma once

#include <QCheckBox>
#include <QTableView>

#include "ui/features/timeline/timeline_feature.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// The file list, with the choices that make a timeline of it.
class FilesPanel : public Panel {
  Q_OBJECT
 public:
  explicit FilesPanel(TimelineModels& models);

 Q_SIGNALS:
  /// An index into the file list.
  void file_chosen(int index);
  void open_requested(const hopscope::InputSpec& spec);

 private:
  class Model;

  QWidget* make_choices();
  void request_timeline();
  void refresh() override;

  TimelineModels& models_;
  Model* model_;
  QTableView* table_ = new QTableView;
  QLabel* summary_ = note_label();
  QComboBox* timelines_ = nullptr;
  QStringList timeline_names_;

  QPushButton* open_folder_ = nullptr;
  bool is_following_ = false;
};

}  // namespace hopscope
