#include "ui/shell/sidebar.hpp"

#include <QScrollBar>
#include <QTimer>

#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

QScrollArea* make_page() {
  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addStretch();

  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return area;
}

}  // namespace

Sidebar::Sidebar() {
  TextSize::follow(this, [this](const QFontMetrics& text) {
    setFixedWidth(std::max(TextSize::px(304), 42 * text.horizontalAdvance('n')));
  });

  const std::array tips{tr("How the picture is made and coloured (Ctrl+1)"),
                        tr("What the window does to a sound (Ctrl+3)"),
                        tr("The selection's numbers, and the recording's properties (Ctrl+4)")};
  QWidget* const tab_row = side_by_side({});
  tab_row->layout()->setContentsMargins(gap_px, gap_px, gap_px, gap_px);
  for (const Page page : {Page::display, Page::window, Page::measure}) {
    QToolButton* const tab = tabs_.emplace_back(
        tab_button(title_of_choice(name_of(page)), tips.at(tabs_.size()), [this, page] { turn_to(page); }));
    tab->setAccessibleName(tr("%1 page").arg(tab->text()));
    tab->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    tab_row->layout()->addWidget(tab);
    pages_->addWidget(make_page());
  }

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  QWidget* const edge = dividing_line(Qt::Vertical);
  edge->setMaximumHeight(QWIDGETSIZE_MAX);
  layout->addWidget(edge);
  layout->addWidget(stacked({tab_row, dividing_line(Qt::Horizontal), pages_}));
  turn_to(Page::display);
}

QScrollArea& Sidebar::area_of(Page page) const {
  return *static_cast<QScrollArea*>(pages_->widget(static_cast<int>(page)));
}

void Sidebar::add(Page page, int rank, QWidget* widget, int stretch) {
  std::vector<int>& ranks = ranks_[page];
  const auto place = ranks.insert(std::ranges::upper_bound(ranks, rank), rank);
  static_cast<QBoxLayout*>(area_of(page).widget()->layout())
      ->insertWidget(static_cast<int>(place - ranks.begin()), widget, stretch);
}

void Sidebar::turn_to(Page page) {
  pages_->setCurrentIndex(static_cast<int>(page));
  for (int index = 0; index < std::ssize(tabs_); ++index) tabs_[index]->setChecked(index == pages_->currentIndex());
}

void Sidebar::scroll_to(const QWidget& widget) {
  // Once what has just been shown has been laid out.
  QTimer::singleShot(0, &widget, [&area = area_of(page()), &widget] {
    if (!area.widget()->isAncestorOf(&widget)) return;
    const int top = widget.mapTo(area.widget(), QPoint()).y();
    area.ensureVisible(0, top + widget.height(), 0, 0);
    area.ensureVisible(0, top, 0, 0);
  });
}

}  // namespace hopscope
