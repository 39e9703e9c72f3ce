#include <QHeaderView>
#include <QLineEdit>
#include <QTableWidget>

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

QDialog* make_rate_dialog(const measured::UnknownRate& error, QWidget* parent,
                          const std::function<void(double rate_hz)>& chosen) {
  auto* rate = described(new QLineEdit, tr("Sample rate"), tr("Rows per second, such as 100, 0.5 or 2.5 kHz"));
  rate->setPlaceholderText(tr("rows per second, such as 100 or 2.5 kHz"));
  const QString hint = tr("The rate is kept beside the file, so it is asked for only once.");
  QLabel* note = note_label(hint);
  QLabel* cause = plain_label();
  cause->setWordWrap(true);
  cause->setText(tr("%1 cannot be opened yet: %2.")
                     .arg(display_text(std::filesystem::path(error.file()).filename()), display_text(error.cause())));

  QDialog* dialog = make_dialog(tr("Sample rate"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  form->addRow(cause);
  form->addRow(make_first_rows(error.first_rows()));
  form->addRow(tr("Sample rate"), rate);
  form->addRow(note);
  QObject::connect(rate, &QLineEdit::textChanged, note, [note, hint] { show_note(note, hint); });
  add_buttons(dialog, tr("Open"), tr("Open the file at this rate"), [=] {
    try {
      const Overrides typed = parse_overrides({{"rate", rate->text().toStdString()}});
      dialog->accept();
      chosen(typed.rate_hz.value());
    } catch (const UsageError&) {
      show_error(note, sentence_for(std::current_exception()));
    }
  });
  rate->setFocus();
  return dialog;
}

}  // namespace hopscope
