#pragma once

#include <QCheckBox>

#include "ui/features/figures/figure_draft.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// The rows of a form that give a figure its page.
class PageFields : public QObject {
  Q_OBJECT

 public:
  PageFields(QFormLayout& form, const Page& page, LengthUnit unit);

  Page page() const;
  LengthUnit unit() const { return unit_; }

 Q_SIGNALS:
  void changed();

 private:
  QWidget* make_usual_pages();
  void show_size(QSizeF size, LengthUnit unit);
  double pixels_per(LengthUnit unit) const;
  void tell_of_change();

  LengthUnit unit_;
  std::vector<QToolButton*> usual_;
  QDoubleSpinBox* width_;
  QDoubleSpinBox* height_;
  QComboBox* unit_box_;
  QDoubleSpinBox* dpi_;
  QDoubleSpinBox* font_;
  QComboBox* theme_;
  QCheckBox* bare_;
};

}  // namespace hopscope
