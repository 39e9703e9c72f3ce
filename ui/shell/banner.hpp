#pragma once

#include <QLabel>

#include "ui/model/messages.hpp"

namespace hopscope {

/// Warnings and errors, above the picture. It never takes the focus, and stays until it is dismissed or they
/// no longer hold.
class Banner : public QWidget {
  Q_OBJECT
 public:
  explicit Banner(const Messages& messages);
  void dismiss();
  QString text() const { return sentences_.join('\n'); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void add(const QString& sentence);
  void remove(const QString& sentence);

  QLabel* label_;
  QStringList sentences_;
};

}  // namespace hopscope
