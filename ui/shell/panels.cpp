#include "ui/shell/panels.hpp"

#include <fmt/core.h>
#include <QApplication>

#include "ui/widgets/panel.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

Panels::Panels(QWidget* picture) : picture_(picture), drawer_(new Drawer(picture)), tabs_(side_by_side({})) {
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(drawer_, 1);
  layout->addWidget(sidebar_);
  sidebar_->hide();
  tabs_->layout()->setSpacing(2);
}

void Panels::add_section(const Entry& entry, Sidebar::Page page, int rank, QWidget* panel, Fold fold) {
  entries_.push_back(entry);
  panels_.push_back(panel);
  FoldingSection* const section = fold == Fold::none ? nullptr : new FoldingSection(entry.title, panel);
  in_sidebar_[entry.name] = {page, section};
  if (section == nullptr) return sidebar_->add(page, rank, panel, 1);
  sidebar_->add(page, rank, section);
  section->set_folded(fold == Fold::folded);
}

void Panels::add_to_drawer(const Entry& entry, int rank, QWidget* panel, double share) {
  entries_.push_back(entry);
  panels_.push_back(panel);
  const QString tip =
      tr("Show or hide this below the picture") + (entry.key >= 0 ? tr(" (Ctrl+%1)").arg(entry.key) : "");
  QToolButton* const tab = tab_button(entry.title, tip, [this, name = entry.name] { toggle(name); });
  tab->setAccessibleName(tr("%1 tab").arg(entry.title));
  const auto place = ranks_.insert(std::ranges::upper_bound(ranks_, rank), rank);
  static_cast<QBoxLayout*>(tabs_->layout())->insertWidget(static_cast<int>(place - ranks_.begin()), tab);
  drawer_->add({.name = entry.name, .panel = panel, .share = share, .tab = tab});
}

void Panels::set_has_tab(const char* name, bool has_tab) {
  if (!has_tab && drawer_->find(name)->has_tab && is_showing(name)) open_drawer({});
  drawer_->set_has_tab(name, has_tab);
}

std::size_t Panels::index_of(std::string_view name) const {
  return std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.name == name; }) - entries_.begin();
}

bool Panels::is_showing(std::string_view name) const {
  const auto found = in_sidebar_.find(name);
  if (found == in_sidebar_.end()) return drawer_->open_page() == name;
  const auto [page, section] = found->second;
  return has_sidebar() && sidebar_->page() == page && (section == nullptr || !section->is_folded());
}

void Panels::bring_out(std::string_view name) {
  const auto found = in_sidebar_.find(name);
  if (found == in_sidebar_.end()) return open_drawer(name);
  const auto [page, section] = found->second;
  unfold(name);
  sidebar_->turn_to(page);
  show_sidebar(true);
  if (section != nullptr) sidebar_->scroll_to(*section);
}

void Panels::toggle(std::string_view name) {
  const bool is_in_sidebar = in_sidebar_.contains(name);
  if (!is_showing(name) || (is_in_sidebar && panel(name).visibleRegion().isEmpty())) return bring_out(name);
  if (is_in_sidebar) return show_sidebar(false);
  open_drawer({});
}

void Panels::unfold(std::string_view name) {
  if (FoldingSection* const section = in_sidebar_.find(name)->second.section) section->set_folded(false);
}

const Panels::Entry* Panels::entry_holding(const QWidget& control) const {
  const auto found = std::ranges::find_if(panels_, [&](const QWidget* panel) { return panel->isAncestorOf(&control); });
  return found == panels_.end() ? nullptr : &entries_.at(found - panels_.begin());
}

void Panels::reveal(const QWidget& control) {
  const Entry* const entry = entry_holding(control);
  if (entry == nullptr) return;
  bring_out(entry->name);
  sidebar_->scroll_to(control);
}

void Panels::show_sidebar(bool is_shown) {
  has_made_way_ = false;
  if (!is_shown && sidebar_->isAncestorOf(QApplication::focusWidget())) picture_->setFocus();
  sidebar_->setVisible(is_shown);
  Q_EMIT sidebar_toggled(is_shown);
}

void Panels::open_drawer(std::string_view name) {
  constexpr int least_width_for_both_px = 1500;
  const std::string before = drawer_->open_page();
  if (before == name) return;
  if (!before.empty() && panel(before).isAncestorOf(QApplication::focusWidget())) picture_->setFocus();
  drawer_->open(name);

  if (name.empty() && has_made_way_) show_sidebar(true);
  if (before.empty() && has_sidebar() && width() < TextSize::px(least_width_for_both_px)) {
    show_sidebar(false);
    has_made_way_ = true;
  }
}

Actions::Stored Panels::stored() const {
  Actions::Stored stored{{"sidebar", has_sidebar() ? name_of(sidebar_->page()) : ""}, {"drawer", drawer_->open_page()}};
  for (const Drawer::Page& page : drawer_->pages()) stored["share." + page.name] = fmt::format("{:.3f}", page.share);
  for (const auto& [name, place] : in_sidebar_) {
    if (place.section != nullptr) stored["folded." + name] = place.section->is_folded() ? "true" : "false";
  }
  return stored;
}

void Panels::restore(const Actions::Stored& stored) {
  for (Drawer::Page& page : drawer_->pages()) {
    const auto found = stored.find("share." + page.name);
    if (const auto share = found != stored.end() ? to_number(found->second) : std::nullopt)
      page.share = std::clamp(*share, 0.1, 0.9);
  }
  for (const auto& [name, place] : in_sidebar_) {
    if (place.section != nullptr && stored.contains("folded." + name))
      place.section->set_folded(stored.at("folded." + name) == "true");
  }
  if (stored.contains("drawer")) drawer_->open(stored.at("drawer"));
  if (!stored.contains("sidebar")) return;

  const auto& names = EnumNames<Sidebar::Page>::names;
  const auto* const page = std::ranges::find(names, stored.at("sidebar"));
  if (page != names.end()) sidebar_->turn_to(static_cast<Sidebar::Page>(page - names.begin()));
  show_sidebar(page != names.end());
}

bool Panels::is_stale() const {
  return std::ranges::any_of(panels_, [](const QWidget* widget) {
    const auto* const panel = dynamic_cast<const Panel*>(widget);
    return panel != nullptr && panel->is_stale();
  });
}

}  // namespace hopscope
