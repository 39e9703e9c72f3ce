#pragma once

#include <QScrollArea>
#include <QStackedWidget>
#include <QToolButton>

#include "engine/base/text.hpp"

namespace hopscope {

/// A column of pages at the window's right, one of which shows.
class Sidebar : public QWidget {
  Q_OBJECT

 public:
  enum class Page { display, window, measure };

  Sidebar();

  /// Below what has a lower rank. With a stretch it takes the height that is left.
  void add(Page page, int rank, QWidget* widget, int stretch = 0);

  Page page() const { return static_cast<Page>(pages_->currentIndex()); }
  void turn_to(Page page);
  void scroll_to(const QWidget& widget);

 private:
  QScrollArea& area_of(Page page) const;

  QStackedWidget* pages_ = new QStackedWidget;
  std::vector<QToolButton*> tabs_;
  std::map<Page, std::vector<int>> ranks_;
};

template <>
struct EnumNames<Sidebar::Page> {
  static constexpr std::array names{"display", "window", "measure"};
};

}  // namespace hopscope
