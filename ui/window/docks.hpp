#pragma once

#include <QCheckBox>
#include <QDockWidget>
#include <QMainWindow>

#include "ui/panels/labels_panel.hpp"

namespace hopscope {

/// Puts the panels around a window, which then owns them.
class Docks {
 public:
  Docks(QMainWindow& window, Context& context);

  /// In the order of their keys, from Ctrl+1.
  const std::vector<QDockWidget*>& all() const { return docks_; }
  LabelTable& labels() { return labels_->table(); }
  /// Brings that panel to the front.
  LabelTable& show_labels();
  /// By the name that it is stored under.
  QDockWidget& named(const char* name) const;
  void bring_forward(const char* name) const;
  /// Hides the panels and toolbars, which an empty window has no use for, or brings back those that were showing.
  void put_away(bool away);
  /// Qt's own record of their places. While they are put away, it is that of before.
  QByteArray layout() const;
  void restore(const QByteArray& layout);
  /// Whether any panel is about to redraw.
  bool is_stale() const;

 private:
  /// The name is stored with the window's layout, so it must never change.
  QDockWidget* add(const char* name, const QString& title, QWidget* panel, Qt::DockWidgetArea area);
  void offer_side_by_side(QCheckBox& wish, QDockWidget& left, QDockWidget& right);

  QMainWindow& window_;
  std::vector<QDockWidget*> docks_;
  LabelsPanel* labels_;
  std::optional<QByteArray> put_away_;
};

}  // namespace hopscope
