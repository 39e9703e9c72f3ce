#pragma once

#include <QLabel>

namespace hopscope {

/// Warnings and errors, above the picture. It never takes the focus, and stays until it is dismissed.
class Banner : public QFrame {
  Q_OBJECT
 public:
  Banner();
  void add(const QString& sentence);
  void dismiss();
  QString text() const { return sentences_.join('\n'); }

 private:
  QLabel* label_;
  QStringList sentences_;
};

}  // namespace hopscope
