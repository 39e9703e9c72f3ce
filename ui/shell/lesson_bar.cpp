#include "ui/shell/lesson_bar.hpp"

#include "ui/model/view_changes.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

QWidget* make_lesson_bar(Workspace& workspace, Opener& opener) {
  const auto tr = [](const char* text) { return QObject::tr(text); };
  QStringList titles;
  for (const Lesson& lesson : lessons()) titles << lesson.title;
  QComboBox* choice = choice_box(tr("Lesson"), tr("Choose another lesson"), titles);
  choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  QObject::connect(choice, &QComboBox::activated, choice,
                   [&opener](int index) { opener.open_lesson(lessons().at(index)); });

  QLabel* line = described(plain_label(), tr("What to try"), {});
  line->setWordWrap(true);
  auto* bar = new QWidget;
  auto* layout = new QHBoxLayout(bar);
  layout->setContentsMargins(margin_px, gap_px, margin_px, gap_px / 2);
  layout->setSpacing(margin_px);
  layout->addWidget(choice);
  layout->addWidget(line, 1);
  layout->addWidget(
      button(tr("End the lesson"), tr("Back to the empty window"), [&workspace] { workspace.change(close_inputs); }));
  bar->hide();

  workspace.on_change(Aspect::recording | Aspect::arrangement, bar, [&workspace, bar, choice, line] {
    const Lesson* const lesson = lesson_in(workspace.state());
    bar->setVisible(lesson != nullptr);
    if (lesson == nullptr) return;
    choice->setCurrentText(lesson->title);
    line->setText(lesson->line);
  });
  return bar;
}

}  // namespace hopscope
