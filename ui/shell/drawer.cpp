#include "ui/shell/drawer.hpp"

#include "ui/widgets/text_size.hpp"

namespace hopscope {

Drawer::Drawer(QWidget* picture) : QSplitter(Qt::Vertical) {
  setChildrenCollapsible(false);
  addWidget(picture);
  addWidget(stack_);
  // No panel makes the window grow, nor does one that is out of sight keep the drawer tall.
  TextSize::follow(this, [this](const QFontMetrics&) { stack_->setMinimumSize(1, TextSize::px(130)); });
  stack_->hide();
  connect(this, &QSplitter::splitterMoved, this, [this] {
    if (Page* const page = find(open_page_)) page->share = 1.0 * stack_->height() / height();
  });
}

void Drawer::add(const Page& page) {
  pages_.push_back(page);
  stack_->addWidget(page.panel);
  show_tabs();
}

Drawer::Page* Drawer::find(std::string_view name) {
  const auto found = std::ranges::find(pages_, name, &Page::name);
  return found == pages_.end() ? nullptr : &*found;
}

void Drawer::open(std::string_view name) {
  const Page* const page = find(name);
  open_page_ = page != nullptr ? page->name : "";
  if (page != nullptr) stack_->setCurrentWidget(page->panel);
  stack_->setVisible(page != nullptr);
  share_height();
  show_tabs();
}

void Drawer::set_has_tab(std::string_view name, bool has_tab) {
  find(name)->has_tab = has_tab;
  show_tabs();
}

void Drawer::show_tabs() {
  for (const Page& page : pages_) {
    page.tab->setChecked(page.name == open_page_);
    page.tab->setVisible(page.has_tab || page.name == open_page_);
  }
}

void Drawer::resizeEvent(QResizeEvent* event) {
  QSplitter::resizeEvent(event);
  share_height();
}

void Drawer::share_height() {
  const Page* const page = find(open_page_);
  if (page == nullptr) return;
  const int own_px = qRound(page->share * height());
  setSizes({height() - own_px - handleWidth(), own_px});
}

}  // namespace hopscope
