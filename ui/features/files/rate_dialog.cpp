#include <QHeaderView>
#include <QLineEdit>
#include <QTableWidget>

#include "engine/audio/measured/measured.hpp"
#include "engine/audio/radio/radio.hpp"
#include "engine/settings/notes.hpp"
#include "ui/features/files/file_feature.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

QTableWidget* make_first_rows(const measured::UnknownRate::Rows& rows) {
  const auto width = static_cast<int>(rows.front().size());
  auto* table = described(new QTableWidget(static_cast<int>(rows.size()) - 1, width), tr("First rows"),
                          tr("The numbers at the start of the file"));
  table->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table->setSelectionMode(QAbstractItemView::NoSelection);
  table->setFocusPolicy(Qt::NoFocus);
  table->setMinimumWidth(TextSize::px(420));
  table->horizontalHeader()->setStretchLastSection(true);
  for (int column = 0; column < width; ++column) {
    const std::string& heading = rows.front()[column];
    table->setHorizontalHeaderItem(
        column, new QTableWidgetItem(heading.empty() ? tr("Column %1").arg(column + 1) : display_text(heading)));
    for (int row = 0; row < table->rowCount(); ++row) {
      table->setItem(row, column, new QTableWidgetItem(display_text(rows[row + 1][column])));
      table->item(row, column)->setTextAlignment(Qt::AlignCenter);
    }
  }
  return table;
}

}  // namespace

QDialog* make_rate_dialog(const FileError& error, QWidget* parent,
                          const std::function<void(const Overrides&)>& chosen) {
  const auto* const of_table = dynamic_cast<const measured::UnknownRate*>(&error);
  const auto* const of_radio = dynamic_cast<const radio::UnknownRate*>(&error);
  auto* rate = described(new QLineEdit, tr("Sample rate"), tr("Per second, such as 100, 0.5, 2.5 kHz or 2.048M"));
  rate->setPlaceholderText(of_table != nullptr ? tr("rows per second, such as 100 or 2.5 kHz") : tr("such as 2.048M"));
  auto* center = described(new QLineEdit, tr("Centre frequency"), tr("What the radio was tuned to, if you know it"));
  center->setPlaceholderText(tr("optional, such as 433.92M"));
  const QString hint = tr("The rate is kept beside the file, so it is asked for only once.");
  QLabel* note = note_label(hint);
  QLabel* cause = plain_label();
  cause->setWordWrap(true);
  cause->setText(
      tr("%1 cannot be opened yet: %2.")
          .arg(display_text(std::filesystem::path(error.file()).filename().string()), display_text(error.cause())));

  QDialog* dialog = make_dialog(tr("Sample rate"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  form->addRow(cause);
  if (of_table != nullptr) form->addRow(make_first_rows(of_table->first_rows()));
  form->addRow(tr("Sample rate"), rate);
  form->addRow(tr("Centre frequency"), center);
  show_row(*form, center, of_radio != nullptr && of_radio->is_iq());
  form->addRow(note);
  for (const QLineEdit* field : {rate, center})
    QObject::connect(field, &QLineEdit::textChanged, note, [note, hint] { show_note(note, hint); });
  add_buttons(dialog, tr("Open"), tr("Open the file at this rate"), [=] {
    try {
      SettingWords words{{"rate", rate->text().toStdString()}};
      if (!center->text().trimmed().isEmpty()) words["center-freq"] = center->text().toStdString();
      const Overrides typed = parse_overrides(words);
      dialog->accept();
      chosen(typed);
    } catch (const UsageError&) {
      show_error(note, sentence_for(std::current_exception()));
    }
  });
  rate->setFocus();
  return dialog;
}

}  // namespace hopscope
