#include <QLineEdit>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/translate.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

void add_buttons(QDialog* dialog, const QString& text, const QString& tip, const std::function<void()>& on_accept) {
  QPushButton* accept = button(text, tip, on_accept);
  static_cast<QFormLayout*>(dialog->layout())
      ->addRow(side_by_side({button(tr("Cancel"), tr("Change nothing"), [dialog] { dialog->reject(); }), accept}));
  accept->setDefault(true);
}

QDialog* make_dialog(const QString& title, QWidget* parent) {
  auto* dialog = new QDialog(parent);
  dialog->setWindowTitle(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setMinimumWidth(380);
  form_on(dialog)->setContentsMargins(QMargins(1, 1, 1, 1) * (margin_px + gap_px));
  return dialog;
}

QDialog* ask_question(QWidget* parent, const QString& question, const QString& detail,
                      const std::vector<Answer>& answers) {
  QDialog* dialog = make_dialog("Hopscope", parent);
  dialog->setAccessibleName(question);
  dialog->setMinimumWidth(460);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  form->setContentsMargins(18, 16, 18, 14);
  form->setVerticalSpacing(12);

  QLabel* headline = plain_label(question);
  QFont bold = headline->font();
  bold.setBold(true);
  headline->setFont(bold);
  QLabel* explanation = plain_label(detail);
  explanation->setWordWrap(true);
  form->addRow(headline);
  form->addRow(explanation);

  // The first answer stands on the right, as in the other dialogs.
  QPushButton* cancel = button(tr("Cancel"), tr("Go back, and change nothing"), [dialog] { dialog->reject(); });
  QWidget* buttons = side_by_side({cancel});
  QPushButton* rightmost = nullptr;
  for (auto answer = answers.rbegin(); answer != answers.rend(); ++answer) {
    rightmost = button(answer->text, answer->tip, [dialog, act = answer->act] {
      dialog->accept();
      act();
    });
    static_cast<QBoxLayout*>(buttons->layout())->addWidget(rightmost, 1);
  }
  form->addRow(buttons);
  QPushButton* safest = answers.size() > 1 ? rightmost : cancel;
  safest->setDefault(true);
  safest->setFocus();
  dialog->open();
  return dialog;
}

}  // namespace hopscope
