#pragma once

#include <QDialog>
#include <QLineEdit>
#include <functional>
#include <vector>

/// Each dialog deletes itself when it closes, and none blocks.
namespace hopscope {

struct Answer {
  QString text;
  QString tip;
  std::function<void()> act;  ///< Runs once the dialog has closed.
};
/// A question with a button for each answer, and Cancel, which does nothing. Enter gives the first answer if
/// there are several, so that must be one that loses nothing; a lone answer must be clicked.
QDialog* ask_question(QWidget* parent, const QString& question, const QString& detail,
                      const std::vector<Answer>& answers);

/// A titled dialog with a form in it.
QDialog* make_dialog(const QString& title, QWidget* parent);
/// Ends such a dialog with Cancel and a default button.
void add_buttons(QDialog* dialog, const QString& text, const QString& tip, const std::function<void()>& on_accept);

}  // namespace hopscope
