#pragma once

#include <QCheckBox>
#include <QSlider>

#include "ui/features/analysis/analysis_feature.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// The side panel: every setting of the analysis and its look. It holds no state; it shows the workspace's.
class ControlsPanel : public QWidget {
  Q_OBJECT
 public:
  explicit ControlsPanel(AnalysisModels& models);

 private:
  void add_comparison_row();
  void add_window_rows();
  void add_size_rows();
  void add_hop_rows();
  void add_view_rows();
  void add_colour_rows();
  /// Makes a control change one field of the analysis.
  void bind(QComboBox* box, const std::function<void(Analysis&, int)>& change);

  void edit_look(const std::function<void(Appearance&)>& edit) { models_.workspace.change(edit_appearance, edit); }

  void show_row(QWidget* field, bool shown);
  void refresh();
  void refresh_window(const Analysis& analysis);
  void refresh_lengths(const Analysis& analysis);
  void refresh_channels();
  void refresh_colours();

  AnalysisModels& models_;
  QFormLayout* form_;
  QLabel* analysis_heading_ = nullptr;
  QComboBox* comparison_ = nullptr;
  QComboBox* method_ = nullptr;
  QComboBox* window_ = nullptr;
  QDoubleSpinBox* parameter_ = nullptr;
  QSlider* size_slider_ = nullptr;
  QDoubleSpinBox* size_ = nullptr;
  QDoubleSpinBox* size_ms_ = nullptr;
  QSlider* hop_slider_ = nullptr;
  QDoubleSpinBox* hop_ = nullptr;
  QDoubleSpinBox* hop_ms_ = nullptr;
  QDoubleSpinBox* overlap_ = nullptr;
  QCheckBox* auto_hop_ = nullptr;
  QComboBox* padding_ = nullptr;
  QLabel* resolution_ = nullptr;
  QComboBox* scale_ = nullptr;
  QComboBox* channel_ = nullptr;
  QComboBox* pool_ = nullptr;
  QComboBox* unit_ = nullptr;
  QCheckBox* smooth_ = nullptr;
  QComboBox* colormap_ = nullptr;
  QDoubleSpinBox* low_db_ = nullptr;
  QDoubleSpinBox* high_db_ = nullptr;
  QCheckBox* auto_db_ = nullptr;
  QDoubleSpinBox* tilt_ = nullptr;
  QCheckBox* subtract_ = nullptr;
};

}  // namespace hopscope
