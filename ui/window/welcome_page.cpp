#include "ui/window/welcome_page.hpp"

#include "ui/panels/widgets.hpp"

namespace hopscope {

QWidget* make_welcome_page(Opener& opener) {
  const auto tr = [](const char* text) { return QObject::tr(text); };
  QLabel* name = plain_label("Hopscope");
  QFont font = name->font();
  font.setPointSizeF(font.pointSizeF() * 2.6);
  name->setFont(font);
  QLabel* hint = note_label(tr("Drop a recording here, or"));
  hint->setWordWrap(false);

  QWidget* choices = side_by_side(
      {button(tr("Open a recording…"), tr("Choose a sound file (Ctrl+O)"), [&opener] { opener.ask_for_file(); }),
       button(tr("Generate a signal…"), tr("Sines, a chirp, noise or clicks (Ctrl+G)"),
              [&opener] { opener.show_generator(); }),
       button(tr("Show the demo"), tr("Close tones and clicks: no one size resolves both"),
              [&opener] { opener.open_demo(); })});
  for (auto* choice : choices->findChildren<QPushButton*>()) choice->setMinimumSize(160, 36);

  auto* page = new QWidget;
  page->setBackgroundRole(QPalette::Base);
  page->setAutoFillBackground(true);
  auto* layout = new QVBoxLayout(page);
  layout->setSpacing(14);
  layout->addStretch(2);
  for (QWidget* widget : std::initializer_list<QWidget*>{name, hint, choices})
    layout->addWidget(widget, 0, Qt::AlignHCenter);
  layout->addStretch(3);
  return page;
}

}  // namespace hopscope
