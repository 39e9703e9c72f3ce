#pragma once

#include <QCheckBox>
#include <QSlider>

#include "ui/features/analysis/analysis_feature.hpp"

namespace hopscope {

/// Window, size and hop, which are always within reach, and the channels. It holds no state; it shows the workspace's.
class AnalysisStrip : public QWidget {
  Q_OBJECT

 public:
  explicit AnalysisStrip(AnalysisModels& models);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void add_name(const QString& name);
  void add_window();
  void add_size();
  void add_hop();
  void add_channels();

  void refresh();
  void refresh_window(const Analysis& analysis);
  void refresh_lengths(const Analysis& analysis);
  void refresh_channels();
  void show_times_that_fit();

  AnalysisModels& models_;
  QBoxLayout* row_ = new QHBoxLayout(this);
  QLabel* side_ = plain_label();
  QComboBox* window_ = nullptr;
  QDoubleSpinBox* parameter_ = nullptr;
  QSlider* size_slider_ = nullptr;
  QDoubleSpinBox* size_ = nullptr;
  QDoubleSpinBox* size_ms_ = nullptr;
  QLabel* overlap_ = note_label();
  QSlider* hop_slider_ = nullptr;
  QDoubleSpinBox* hop_ = nullptr;
  QDoubleSpinBox* hop_ms_ = nullptr;
  QCheckBox* auto_hop_ = nullptr;
  QComboBox* channel_ = nullptr;
  std::vector<ChannelTitle> channel_titles_;  ///< Those that it lists.
};

}  // namespace hopscope
