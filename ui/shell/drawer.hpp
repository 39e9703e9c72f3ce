#pragma once

#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace hopscope {

/// The picture, and below it one of several panels, or none. Its tabs stand in the status bar, where they take no room.
class Drawer : public QSplitter {
  Q_OBJECT

 public:
  struct Page {
    std::string name;
    QWidget* panel = nullptr;
    double share = 0;     ///< Of the height. It follows the user's drag.
    bool has_tab = true;  ///< Otherwise it has one only while it is open.
    QToolButton* tab = nullptr;
  };

  explicit Drawer(QWidget* picture);

  void add(const Page& page);
  std::vector<Page>& pages() { return pages_; }
  /// Null for a name that no page has.
  Page* find(std::string_view name);

  /// Empty while it is closed.
  const std::string& open_page() const { return open_page_; }
  /// A name that no page has closes it.
  void open(std::string_view name);
  void set_has_tab(std::string_view name, bool has_tab);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void show_tabs();
  void share_height();

  QStackedWidget* stack_ = new QStackedWidget;
  std::vector<Page> pages_;
  std::string open_page_;
};

}  // namespace hopscope
