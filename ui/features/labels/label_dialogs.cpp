#include <QCompleter>
#include <QLineEdit>

#include "ui/features/labels/label_feature.hpp"
#include "ui/figure/name_colours.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/translate.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

void complete_names(QLineEdit* field, const LabelModels& models) {
  QStringList names;
  const NameColours in_use(*models.labels.labels(), {});
  for (const std::string& name : in_use.names()) names << QString::fromStdString(name);
  for (const auto& [key, name] : models.preferences.get().name_keys) names << QString::fromStdString(name);
  names.removeDuplicates();
  names.sort(Qt::CaseInsensitive);
  // A list that drops down takes nothing that was not asked for, as completing in place would.
  auto* completer = new QCompleter(names, field);
  completer->setCaseSensitivity(Qt::CaseInsensitive);
  field->setCompleter(completer);
}

QDialog* make_name_keys_dialog(LabelModels& models, QWidget* parent) {
  constexpr int row_count = 10;
  QDialog* dialog = make_dialog(tr("Label shortcuts"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  QLabel* note =
      note_label(tr("While a box is selected, its key labels it with that name. Any letter or digit will do."));
  form->addRow(note);

  const auto& stored = models.preferences.get().name_keys;
  auto next = stored.begin();
  QString free_keys = "1234567890";
  for (const auto& [key, name] : stored) free_keys.remove(QString::fromStdString(key));
  std::vector<std::pair<QLineEdit*, QLineEdit*>> rows;
  for (int row = 1; row <= row_count || next != stored.end(); ++row) {
    auto* key = described(new QLineEdit, tr("Key %1").arg(row), tr("One letter or digit"));
    auto* name = described(new QLineEdit, tr("Name %1").arg(row), tr("What that key names a label"));
    key->setMaxLength(1);
    keep_wide_enough(key, "W", 18);
    complete_names(name, models);
    if (next != stored.end()) {
      key->setText(QString::fromStdString(next->first));
      name->setText(QString::fromStdString((next++)->second));
    } else {
      key->setText(free_keys.left(1));
      free_keys.remove(0, 1);
    }
    form->addRow(key, name);
    rows.emplace_back(key, name);
  }
  rows.front().second->setFocus();

  add_buttons(dialog, tr("Keep"), tr("Use these keys from now on"), [=, &models] {
    std::map<std::string, std::string> keys;
    for (const auto& [key, name] : rows) {
      if (name->text().trimmed().isEmpty()) continue;
      if (key->text().trimmed().isEmpty() ||
          !keys.emplace(key->text().toLower().toStdString(), name->text().trimmed().toStdString()).second)
        return show_error(note, tr("'%1' needs a key of its own.").arg(name->text()));
    }
    models.preferences.update([keys](Preferences& preferences) { preferences.name_keys = keys; });
    dialog->accept();
  });
  return dialog;
}

QDialog* make_rows_dialog(const QStringList& columns, int rows, QWidget* parent,
                          const std::function<void(int column, const QString& value)>& chosen) {
  QDialog* dialog = make_dialog(QObject::tr("Edit %n row(s)", nullptr, rows), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  QComboBox* column = choice_box(tr("Column"), tr("What to change in all the selected rows"), columns);
  auto* value = described(new QLineEdit, tr("New value"), tr("For all the selected rows"));
  form->addRow(tr("Column"), column);
  form->addRow(tr("New value"), value);
  value->setFocus();
  add_buttons(dialog, tr("Change"), tr("As one step of undo"), [=] {
    dialog->accept();
    chosen(column->currentIndex(), value->text());
  });
  return dialog;
}

}  // namespace hopscope
