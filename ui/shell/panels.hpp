#pragma once

#include "ui/shell/drawer.hpp"
#include "ui/shell/sidebar.hpp"
#include "ui/widgets/actions.hpp"
#include "ui/widgets/folding_section.hpp"

namespace hopscope {

/// The picture with one sidebar and one drawer, both closed at first, and the features' panels in those.
/// A panel's name is stored with the window's layout, so it must never change.
class Panels : public QWidget {
  Q_OBJECT

 public:
  struct Entry {
    const char* name;
    QString title;
    int key = -1;  ///< The digit that shows it, with Ctrl.
  };
  enum class Fold { open, folded, none };

  /// The picture gets the keys when what had them closes.
  explicit Panels(QWidget* picture);

  /// A page's sections stand in the order of `rank`. One that cannot be folded has no heading, and fills the page.
  void add_section(const Entry& entry, Sidebar::Page page, int rank, QWidget* panel, Fold fold = Fold::open);
  /// So do the tabs. The share is of the height.
  void add_to_drawer(const Entry& entry, int rank, QWidget* panel, double share = 0.34);
  /// For a panel of the drawer that applies only at times. It closes when it loses its tab.
  void set_has_tab(const char* name, bool has_tab);

  const std::vector<Entry>& entries() const { return entries_; }
  /// The drawer's, for the window to place.
  QWidget* tabs() const { return tabs_; }

  bool is_showing(std::string_view name) const;
  /// In a narrow window the sidebar makes way for the drawer, until that closes.
  void bring_out(std::string_view name);
  void toggle(std::string_view name);
  /// Without opening the sidebar.
  void unfold(std::string_view name);
  /// Brings out the panel that holds this, if any does.
  void reveal(const QWidget& control);
  /// Null unless one holds it.
  const Entry* entry_holding(const QWidget& control) const;
  QWidget& panel(std::string_view name) const { return *panels_.at(index_of(name)); }

  bool has_sidebar() const { return !sidebar_->isHidden(); }
  void show_sidebar(bool is_shown);

  /// What is open and folded, and how tall. Words that are missing or unknown change nothing.
  Actions::Stored stored() const;
  void restore(const Actions::Stored& stored);

  /// Whether any panel is about to redraw.
  bool is_stale() const;

 Q_SIGNALS:
  void sidebar_toggled(bool is_shown);

 private:
  struct SidebarPlace {
    Sidebar::Page page;
    FoldingSection* section = nullptr;
  };

  std::size_t index_of(std::string_view name) const;
  void open_drawer(std::string_view name);

  QWidget* picture_;
  Drawer* drawer_;
  Sidebar* sidebar_ = new Sidebar;
  QWidget* tabs_;
  std::vector<Entry> entries_;
  std::vector<QWidget*> panels_;  ///< One for each entry.
  std::map<std::string, SidebarPlace, std::less<>> in_sidebar_;
  std::vector<int> ranks_;  ///< Of the tabs.
  bool has_made_way_ = false;
};

}  // namespace hopscope
