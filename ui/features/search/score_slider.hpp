#pragma once

#include <QAbstractSlider>

#include "ui/features/search/search_feature.hpp"

namespace hopscope {

/// A search's threshold, over the histogram of its scores.
class ScoreSlider : public QAbstractSlider {
  Q_OBJECT
 public:
  explicit ScoreSlider(SearchModels& models);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  void follow_search();

  SearchModels& models_;
  std::vector<int> counts_;
  std::size_t counted_ = 0;
};

}  // namespace hopscope
