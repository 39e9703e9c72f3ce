#pragma once

#include <QLineEdit>

#include "ui/features/search/hit_grid.hpp"
#include "ui/features/search/search_feature.hpp"
#include "ui/widgets/shortening_label.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// The grid of hits, under the controls of their review.
class HitsPanel : public QWidget {
  Q_OBJECT
 public:
  explicit HitsPanel(SearchModels& models);

  HitGrid& grid() { return *grid_; }

 private:
  void follow_search();

  SearchModels& models_;
  HitGrid* grid_;
  QLineEdit* name_ = nullptr;
  QComboBox* few_ = nullptr;
  ShorteningLabel* count_ = new ShorteningLabel;
  QPushButton* again_ = nullptr;
  QWidget* controls_ = nullptr;
};

}  // namespace hopscope
