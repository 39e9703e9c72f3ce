#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

#include "ui/features/help/commands.hpp"
#include "ui/widgets/text_size.hpp"

namespace hopscope {
namespace {

class CommandSearch final : public QDialog {
 public:
  CommandSearch(std::vector<Command> commands, QWidget& window)
      : QDialog(&window, Qt::Popup), all_(std::move(commands)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setAccessibleName(tr("Command search"));
    field_->setPlaceholderText(tr("Type an action or a setting"));
    list_->setColumnCount(3);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setFocusProxy(field_);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->setColumnWidth(1, TextSize::px(180));
    list_->setColumnWidth(2, TextSize::px(120));

    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(gap_px, gap_px, gap_px, gap_px);
    layout->addWidget(field_);
    layout->addWidget(list_);
    connect(field_, &QLineEdit::textChanged, this, &CommandSearch::list_matches);
    connect(field_, &QLineEdit::returnPressed, this, &CommandSearch::run_current);
    connect(list_, &QTreeWidget::itemClicked, this, &CommandSearch::run_current);
    list_matches({});

    resize(QSize(TextSize::px(640), TextSize::px(380)).boundedTo(window.size()));
    move(window.mapToGlobal(QPoint((window.width() - width()) / 2, gap_px)));
    field_->setFocus();
  }

 private:
  void list_matches(const QString& typed) {
    found_ = matching(all_, typed);
    list_->clear();
    for (const Command& command : found_) {
      auto* const item = new QTreeWidgetItem(list_, {command.name, command.place, command.key});
      item->setForeground(1, palette().placeholderText());
      item->setForeground(2, palette().link());
      item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
    }
    list_->setCurrentItem(list_->topLevelItem(0));
    if (found_.empty()) (new QTreeWidgetItem(list_, {tr("Nothing has these words.")}))->setDisabled(true);
  }

  void run_current() {
    const int row = list_->indexOfTopLevelItem(list_->currentItem());
    if (row < 0 || row >= std::ssize(found_)) return;
    // Once the focus is back in the window.
    QTimer::singleShot(0, parentWidget(), found_[row].run);
    accept();
  }

  void keyPressEvent(QKeyEvent* event) override {
    const int key = event->key();
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
      return QDialog::keyPressEvent(event);
    const int rows = key == Qt::Key_Up || key == Qt::Key_Down ? 1 : 12;
    const int row =
        list_->indexOfTopLevelItem(list_->currentItem()) + (key == Qt::Key_Up || key == Qt::Key_PageUp ? -rows : rows);
    if (!found_.empty()) list_->setCurrentItem(list_->topLevelItem(std::clamp(row, 0, list_->topLevelItemCount() - 1)));
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(palette().color(QPalette::Mid));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
  }

  std::vector<Command> all_;
  std::vector<Command> found_;
  QLineEdit* field_ = described(new QLineEdit, tr("Command"), {});
  QTreeWidget* list_ = described(new QTreeWidget, tr("Commands"), {});
};

}  // namespace

void show_command_search(const WindowParts& parts) { (new CommandSearch(commands_of(parts), parts.window))->show(); }

}  // namespace hopscope
