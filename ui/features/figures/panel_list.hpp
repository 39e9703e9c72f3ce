#pragma once

#include <QScrollArea>

#include "ui/figure/figure_command.hpp"

namespace hopscope {

/// A line for each panel of a figure: its letter, the words over it, and the ways to move or remove it. It shows only
/// where there are several.
class PanelList : public QScrollArea {
  Q_OBJECT

 public:
  explicit PanelList(std::vector<PanelCommand> panels);

  const std::vector<PanelCommand>& panels() const { return panels_; }
  void set_panels(std::vector<PanelCommand> panels);

 Q_SIGNALS:
  void changed();

 private:
  QWidget* make_line(int index);

  std::vector<PanelCommand> panels_;
};

}  // namespace hopscope
