#include "ui/panels/labels_panel.hpp"

#include <QHeaderView>

#include "ui/panels/widgets.hpp"

namespace hopscope {

LabelsPanel::LabelsPanel(Context& context) : context_(context), labels_(new LabelTableModel(context, this)) {
  described(this, tr("Labels"), tr("Double-click a cell to edit it. Ctrl+B labels the selection"));
  setModel(labels_);
  setFrameShape(QFrame::NoFrame);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setEditTriggers(DoubleClicked | EditKeyPressed);
  setColumnWidth(LabelTableModel::text_column, 220);
  horizontalHeader()->setHighlightSections(false);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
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
