#include "ui/shell/welcome_page.hpp"

#include <QListWidget>
#include <QShortcut>

#include "ui/figure/ink.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

namespace {

/// The latest files, as they are whenever the page comes up.
class RecentFiles final : public QListWidget {
 public:
  RecentFiles(Opener& opener, const PreferenceStore& preferences) : preferences_(preferences) {
    described(this, tr("Recent files"), tr("Open one of these again"));
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTextElideMode(Qt::ElideMiddle);
    setCursor(Qt::PointingHandCursor);
    setFixedWidth(655);
    const auto open = [&opener](const QListWidgetItem* item) {
      opener.open(InputSpec::of({item->data(Qt::UserRole).toByteArray().toStdString()}));
    };
    connect(this, &QListWidget::itemClicked, this, open);
    connect(new QShortcut(Qt::Key_Return, this, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated, this,
            [this, open] {
              if (currentItem() != nullptr) open(currentItem());
            });
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override {
    clear();
    for (const std::filesystem::path path : preferences_.get().recent_files) {
      auto* item =
          new QListWidgetItem(display_text(path.filename().string() + "   —   " + path.parent_path().string()), this);
      item->setData(Qt::UserRole, QByteArray::fromStdString(path.string()));
      item->setSizeHint({0, 3 * fontMetrics().height() / 2 + 2});
    }
    setFixedHeight(count() > 0 ? count() * sizeHintForRow(0) + 4 : 0);
    setEnabled(count() > 0);
  }

 private:
  const PreferenceStore& preferences_;
};

}  // namespace

QWidget* make_welcome_page(Opener& opener, const PreferenceStore& preferences) {
  const auto tr = [](const char* text) { return QObject::tr(text); };
  QLabel* name = plain_label("Hopscope");
  TextSize::follow(name, [name](const QFontMetrics&) { name->setFont(scaled_font(2.6)); });
  QLabel* hint = note_label(tr("Drop a recording or a folder here, or"));
  hint->setWordWrap(false);

  QWidget* choices = side_by_side(
      {button(tr("Open a recording…"), tr("Choose a sound file (Ctrl+O)"), [&opener] { opener.ask_for_file(); }),
       button(tr("Open a folder…"), tr("Show all its recordings on one timeline (Ctrl+K)"),
              [&opener] { opener.ask_for_folder(); }),
       button(tr("Generate a signal…"), tr("Sines, a chirp, noise or clicks (Ctrl+G)"),
              [&opener] { opener.show_generator(); }),
       button(tr("Show the demo"), tr("Short lessons on window and hop (Ctrl+D)"), [&opener] { opener.open_demo(); })});
  for (auto* choice : choices->findChildren<QPushButton*>()) choice->setMinimumSize(160, 36);
  choices->findChild<QPushButton*>()->setDefault(true);

  auto* page = new QWidget;
  page->setBackgroundRole(QPalette::Base);
  page->setAutoFillBackground(true);
  auto* layout = new QVBoxLayout(page);
  layout->setSpacing(14);
  layout->addStretch(2);
  for (QWidget* widget : std::initializer_list<QWidget*>{name, hint, choices, new RecentFiles(opener, preferences)})
    layout->addWidget(widget, 0, Qt::AlignHCenter);
  layout->addStretch(3);
  return page;
}

}  // namespace hopscope
