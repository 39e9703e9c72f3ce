#include "ui/panels/labels_panel.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

#include "engine/labels/table.hpp"
#include "ui/panels/text_size.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {

LabelsPanel::LabelsPanel(Context& context) : context_(context), labels_(new LabelTableModel(context, this)) {
  described(this, tr("Labels"), tr("Double-click a cell to edit it. Ctrl+B labels the selection"));
  setModel(labels_);
  setFrameShape(QFrame::NoFrame);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setEditTriggers(DoubleClicked | EditKeyPressed);
  horizontalHeader()->setHighlightSections(false);
  setTabKeyNavigation(false);  // Or Tab would never leave the table.
  TextSize::follow(this, [this](const QFontMetrics& text) {
    verticalHeader()->setDefaultSectionSize(text.height() + 8);
    horizontalHeader()->setDefaultSectionSize(TextSize::px(100));
    setColumnWidth(LabelTableModel::text_column, TextSize::px(220));
  });
  verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);

  context.workspace.on_change(Aspect::selection, this, [this] { show_chosen(); });
  connect(labels_, &LabelTableModel::about_to_follow, this, &LabelsPanel::close_editor_of_removed_label);
  connect(labels_, &LabelTableModel::followed, this, &LabelsPanel::show_chosen);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &LabelsPanel::choose_row);
  connect(itemDelegate(), &QAbstractItemDelegate::closeEditor, this,
          [this](QWidget*, QAbstractItemDelegate::EndEditHint hint) {
            const bool goes_to_next_cell =
                hint == QAbstractItemDelegate::EditNextItem || hint == QAbstractItemDelegate::EditPreviousItem;
            if (!goes_to_next_cell) Q_EMIT editing_finished();
          });
}

bool LabelsPanel::event(QEvent* event) {
  const bool is_key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
  if (!is_key || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy)) return QTableView::event(event);
  if (event->type() == QEvent::KeyPress) copy_chosen();
  event->accept();
  return true;
}

void LabelsPanel::copy_chosen() const {
  const auto row = chosen_row();
  if (!row) return context_.messages.remark(tr("Choose a row to copy."));
  QStringList headings;
  QStringList cells;
  for (int column = 0; column < labels_->columnCount({}); ++column) {
    const auto cell_of = [](const QVariant& value) {
      return QString::fromStdString(
          table::quote(table::guard_formula(value.toString().simplified().toStdString()), '\t'));
    };
    headings << cell_of(labels_->headerData(column, Qt::Horizontal, Qt::DisplayRole));
    cells << cell_of(labels_->index(*row, column).data());
  }
  QGuiApplication::clipboard()->setText(headings.join('\t') + '\n' + cells.join('\t') + '\n');
  context_.messages.remark(tr("The row is on the clipboard."));
}

std::optional<int> LabelsPanel::chosen_row() const {
  const auto id = context_.state().chosen_label();
  return id ? labels_->row_of(*id) : std::nullopt;
}

void LabelsPanel::show_chosen() {
  const auto row = chosen_row();
  if (!row) return clearSelection();
  if (!selectionModel()->isRowSelected(*row)) setCurrentIndex(labels_->index(*row, LabelTableModel::text_column));
}

void LabelsPanel::choose_row(const QItemSelection& selected) {
  if (selected.isEmpty() || labels_->is_following()) return;
  const LabelId id = labels_->id_at(selected.front().top());
  if (id == context_.state().chosen_label()) return;
  context_.labelling.choose(id);
  if (context_.state().chosen_label() == id) context_.navigator.reveal(context_.state().selection->box);
}

void LabelsPanel::close_editor_of_removed_label() {
  QWidget* editor = state() == EditingState ? indexWidget(currentIndex()) : nullptr;
  if (editor == nullptr || context_.labels.labels()->find(labels_->id_at(currentIndex().row()))) return;
  closeEditor(editor, QAbstractItemDelegate::NoHint);
  Q_EMIT editing_finished();
}

void LabelsPanel::rename_chosen() {
  const auto row = chosen_row();
  if (!row || state() == EditingState) return;
  setCurrentIndex(labels_->index(*row, LabelTableModel::text_column));
  edit(currentIndex());
}

}  // namespace hopscope
