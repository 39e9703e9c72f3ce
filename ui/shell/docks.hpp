#pragma once

#include <QCheckBox>
#include <QDockWidget>
#include <QMainWindow>
#include <optional>
#include <vector>

namespace hopscope {

/// Puts the features' panels around a window, which then owns them.
class Docks {
 public:
  enum class Area {
    right,
    right_scrolling,  ///< For a form that may be taller than the window.
    bottom,           ///< These are tabs of one another.
  };

  struct Place {
    const char* name;  ///< It is stored with the window's layout, so it must never change.
    QString title;
    Area area = Area::bottom;
    int number = 0;  ///< Among all panels, from 1. The first ten have the keys Ctrl+1 to Ctrl+0.
    bool is_open_at_first = false;
  };

  explicit Docks(QMainWindow& window) : window_(window) {}

  void add(const Place& place, QWidget* panel);
  /// Lays them out by their numbers, once all have been added.
  void arrange();
  /// While the box is ticked, two panels at the bottom stand side by side.
  void offer_side_by_side(QCheckBox& wish, QDockWidget& left, QDockWidget& right);

  /// By their numbers.
  const std::vector<QDockWidget*>& all() const { return docks_; }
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
  QMainWindow& window_;
  std::vector<Place> places_;
  std::vector<QDockWidget*> docks_;  ///< One for each place.
  std::optional<QByteArray> put_away_;
};

}  // namespace hopscope
