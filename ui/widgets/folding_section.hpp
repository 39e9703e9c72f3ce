#pragma once

#include <QAbstractButton>

namespace hopscope {

/// A panel under a heading, which a click folds away.
class FoldingSection : public QWidget {
  Q_OBJECT

 public:
  FoldingSection(const QString& title, QWidget* panel);

  bool is_folded() const { return !heading_->isChecked(); }
  void set_folded(bool is_folded) { heading_->setChecked(!is_folded); }

 private:
  QAbstractButton* heading_;
};

}  // namespace hopscope
