#include "ui/features/labels/labels_panel.hpp"

#include <QLineEdit>

#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

LabelsPanel::LabelsPanel(LabelModels& models) : models_(models), table_(new LabelTable(models)), count_(note_label()) {
  auto* filter = described(new QLineEdit, tr("Filter"),
                           tr("Show only the rows with all these words, or with one of several names between commas"));
  filter->setPlaceholderText(tr("Filter"));
  keep_wide_enough(filter, "Troglodytes", 12);
  connect(filter, &QLineEdit::textChanged, &table_->rows(), &LabelTableModel::set_filter);
  count_->setWordWrap(false);
  count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  QPushButton* columns = button(tr("Columns"), tr("Show measurements, or add a column of your own"), [] {});
  columns->setMenu(make_column_menu());
  QWidget* controls = control_row(
      {filter, count_, make_set_tabs(), columns,
       button(tr("Edit rows…"), tr("Give all the selected rows one value"), [this] { ask_edit_rows(); }),
       button(tr("Copy"), tr("Copy the selected rows, or all, for a spreadsheet (Ctrl+C)"),
              [this] { table_->copy_rows(); }),
       button(tr("Export…"), tr("Save these rows and columns as a CSV table"), [this] { Q_EMIT export_requested(); })});

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(controls);
  layout->addWidget(table_, 1);
  connect(&table_->rows(), &LabelTableModel::followed, this, &LabelsPanel::follow);
}

void LabelsPanel::follow() {
  const LabelTableModel& rows = table_->rows();
  const auto all = static_cast<int>(models_.labels.labels()->entries.size());
  count_->setText(rows.rowCount() == all ? tr("Labels: %L1").arg(all)
                                         : tr("Labels: %L1 of %L2").arg(rows.rowCount()).arg(all));
  for (const auto& [tab, choice] : set_tabs_) tab->setChecked(choice == rows.choice());
  const bool has_measured = std::ranges::any_of(rows.columns(), &LabelColumn::needs_measuring);
  models_.label_figures.set_wanted(has_measured && isVisible(), rows.choice().derived);
}

QWidget* LabelsPanel::make_set_tabs() {
  QWidget* const tabs = side_by_side({});
  tabs->layout()->setSpacing(2);
  for (const auto& [title, choice] : ColumnChoice::ready_sets()) {
    QToolButton* const tab = tab_button(title, tr("The usual columns and units for this"),
                                        [this, choice = choice] { table_->rows().choose(choice); });
    tab->setAccessibleName(tr("%1 columns").arg(title));
    tabs->layout()->addWidget(tab);
    set_tabs_.emplace_back(tab, choice);
  }
  return tabs;
}

QMenu* LabelsPanel::make_column_menu() {
  auto* menu = new QMenu(this);
  menu->setAccessibleName(tr("Column menu"));
  connect(menu->addAction(tr("Add a column of your own…")), &QAction::triggered, this, &LabelsPanel::ask_new_column);
  menu->addSeparator();
  QMenu* times = menu->addMenu(tr("Time"));
  QMenu* frequencies = menu->addMenu(tr("Frequency"));
  QMenu* levels = menu->addMenu(tr("Level and quality"));

  QMenu* voice = menu->addMenu(tr("Pitch and formants"));
  const auto submenu_for = [&](const LabelColumn& column) {
    if (column.kind == LabelColumn::Kind::tracked) return voice;
    if ((column.kind != LabelColumn::Kind::measured && column.name != verdict_column) || column.name.ends_with("_s"))
      return times;
    return column.name.ends_with("_hz") ? frequencies : levels;
  };
  for (const LabelColumn& column : LabelColumn::derivable()) {
    QAction* action =
        Actions::add_switch(submenu_for(column), column.title(nullptr), {},
                            [this, column](bool is_shown) { table_->show_derived(column.name, is_shown); });
    action->setObjectName(QString::fromStdString(column.name));
    connect(menu, &QMenu::aboutToShow, action, [this, action, column] {
      action->setText(column.title(models_.state().side().input));
      action->setChecked(table_->rows().choice().has(column.name));
    });
  }

  menu->addSeparator();
  for (const auto& [title, flag] : {std::pair{tr("Frequencies in kHz"), &ColumnChoice::in_kilohertz},
                                    {tr("Lengths in ms"), &ColumnChoice::in_milliseconds}}) {
    QAction* action = Actions::add_switch(menu, title, {}, [this, flag = flag](bool on) {
      ColumnChoice choice = table_->rows().choice();
      choice.*flag = on;
      table_->rows().choose(choice);
    });
    connect(menu, &QMenu::aboutToShow, action,
            [this, action, flag = flag] { action->setChecked(table_->rows().choice().*flag); });
  }
  return menu;
}

void LabelsPanel::ask_new_column() {
  QInputDialog* dialog = input_dialog(window(), tr("Add a column"), tr("Its name:"));
  connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
    if (!name.trimmed().isEmpty())
      models_.labelling.apply({.columns_after = {.extra = {name.trimmed().toStdString()}}});
  });
  dialog->open();
}

void LabelsPanel::ask_edit_rows() {
  const auto count = static_cast<int>(table_->selected_rows().size());
  if (count == 0) return models_.messages.remark(tr("Select some rows first, with Shift or Ctrl."));
  QStringList titles;
  for (const LabelColumn& column : table_->rows().columns()) {
    if (column.is_editable()) titles << column.title(nullptr);
  }
  make_rows_dialog(titles, count, window(), [this](int column, const QString& value) {
    if (column < table_->rows().columnCount()) table_->rows().set_cells(table_->selected_rows(), column, value);
  })->open();
}

}  // namespace hopscope
