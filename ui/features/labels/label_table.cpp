#include "ui/features/labels/label_table.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QStyledItemDelegate>
#include <numeric>
#include <set>
#include <unordered_set>

#include "engine/base/table.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

class CellDelegate final : public QStyledItemDelegate {
 public:
  CellDelegate(LabelTable& table, const LabelModels& models)
      : QStyledItemDelegate(&table), table_(table), models_(models) {}

  QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QWidget* editor = QStyledItemDelegate::createEditor(parent, option, index);
    if (index.column() == LabelTableModel::text_column) complete_names(static_cast<QLineEdit*>(editor), models_);
    return editor;
  }

  void setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const override {
    const auto* const field = static_cast<QLineEdit*>(editor);
    if (!index.isValid() || field->text() == index.data()) return;
    const std::vector<int> selected = table_.selected_rows();
    const bool is_among_them = std::ranges::binary_search(selected, index.row());
    table_.rows().set_cells(is_among_them ? selected : std::vector{index.row()}, index.column(), field->text());
  }

 private:
  LabelTable& table_;
  const LabelModels& models_;
};

}  // namespace

LabelTable::LabelTable(LabelModels& models) : models_(models), labels_(new LabelTableModel(models, this)) {
  described(this, tr("Labels"), tr("Double-click a cell to edit it. Ctrl+B labels the selection"));
  setModel(labels_);
  setFrameShape(QFrame::NoFrame);
  setSelectionBehavior(SelectRows);
  setSelectionMode(ExtendedSelection);
  setItemDelegate(new CellDelegate(*this, models));
  setWordWrap(false);
  setShowGrid(false);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  horizontalHeader()->setSortIndicatorClearable(true);
  setSortingEnabled(true);
  setEditTriggers(DoubleClicked | EditKeyPressed);
  horizontalHeader()->setHighlightSections(false);
  setTabKeyNavigation(false);  // Or Tab would never leave the table.
  TextSize::follow(this, [this](const QFontMetrics& text) {
    verticalHeader()->setDefaultSectionSize(text.height() + 8);
    setIconSize(QSize(1, 1) * TextSize::px(9));
    fit_columns(0, labels_->columnCount() - 1);
  });
  verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);

  models.workspace.on_change(Aspect::selection, this, [this] {
    if (models_.state().chosen_label() && !chosen_row()) labels_->follow_store();
    show_chosen();
  });
  connect(labels_, &LabelTableModel::about_to_follow, this, &LabelTable::close_editor_of_removed_label);
  connect(labels_, &LabelTableModel::columnsInserted, this,
          [this](const QModelIndex&, int first, int last) { fit_columns(first, last); });
  connect(labels_, &LabelTableModel::headerDataChanged, this, [this] {
    for (int column = 0; column < labels_->columnCount(); ++column)
      setColumnWidth(column, std::max(columnWidth(column), horizontalHeader()->sectionSizeHint(column)));
  });
  connect(labels_, &LabelTableModel::followed, this, &LabelTable::show_chosen);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &LabelTable::choose_row);
  connect(itemDelegate(), &QAbstractItemDelegate::closeEditor, this,
          [this](QWidget*, QAbstractItemDelegate::EndEditHint hint) {
            const bool goes_to_next_cell =
                hint == QAbstractItemDelegate::EditNextItem || hint == QAbstractItemDelegate::EditPreviousItem;
            if (!goes_to_next_cell && std::exchange(is_visited_, false)) Q_EMIT visit_ended();
          });
}

bool LabelTable::event(QEvent* event) {
  const bool is_key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
  const bool copies = is_key && static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy);
  const bool selects = is_key && static_cast<QKeyEvent*>(event)->matches(QKeySequence::SelectAll);
  if (!copies && !selects) return QTableView::event(event);
  if (event->type() == QEvent::KeyPress && copies) copy_rows();
  if (event->type() == QEvent::KeyPress && selects) selectAll();
  event->accept();
  return true;
}

void LabelTable::fit_columns(int first, int last) {
  using Kind = LabelColumn::Kind;
  for (int column = first; column <= last; ++column) {
    const Kind kind = labels_->columns().at(column).kind;
    const int usual_px = kind == Kind::file ? 250 : (kind == Kind::text || kind == Kind::clock ? 150 : 64);
    const int room_px = kind == Kind::start || kind == Kind::end ? 94 : usual_px;
    setColumnWidth(column, std::max(TextSize::px(room_px), horizontalHeader()->sectionSizeHint(column)));
  }
}

void LabelTable::show_derived(const std::string& name, bool is_shown) {
  ColumnChoice choice = labels_->choice();
  std::erase(choice.derived, name);
  if (is_shown) choice.derived.push_back(name);
  labels_->choose(choice);
  const auto found = std::ranges::find(labels_->columns(), name, &LabelColumn::name);
  scrollTo(labels_->index(std::max(0, rowAt(0)), static_cast<int>(found - labels_->columns().begin())));
}

std::vector<int> LabelTable::selected_rows() const {
  std::set<int> rows;
  for (const QItemSelectionRange& range : selectionModel()->selection()) {
    for (int row = range.top(); row <= range.bottom() && range.isValid(); ++row) rows.insert(row);
  }
  return {rows.begin(), rows.end()};
}

void LabelTable::remove_selected() {
  std::unordered_set<LabelId> ids;
  for (const int row : selected_rows()) ids.insert(labels_->id_at(row));
  if (ids.size() < 2) return models_.labelling.remove_chosen();
  Edit edit;
  for (const LabelEntry& entry : models_.labels.labels()->entries) {
    if (ids.contains(entry.id)) edit.labels.push_back({.id = entry.id, .before = entry.label});
  }
  models_.labelling.apply(edit);
}

void LabelTable::copy_rows() const {
  std::vector<int> rows = selected_rows();
  if (rows.empty()) {
    rows.resize(labels_->rowCount());
    std::iota(rows.begin(), rows.end(), 0);
  }
  std::string text;
  const auto add_line = [&](const auto& cell_in) {
    for (int column = 0; column < labels_->columnCount(); ++column)
      text += table::quote(table::guard_formula(cell_in(column).toString().simplified().toStdString()), '\t') + '\t';
    text.back() = '\n';
  };
  add_line([&](int column) { return labels_->headerData(column, Qt::Horizontal, Qt::DisplayRole); });
  for (const int row : rows) add_line([&](int column) { return labels_->index(row, column).data(); });
  QGuiApplication::clipboard()->setText(QString::fromStdString(text));
  models_.messages.remark(tr("Rows on the clipboard: %L1.").arg(rows.size()));
}

std::optional<int> LabelTable::chosen_row() const {
  const auto id = models_.state().chosen_label();
  return id ? labels_->row_of(*id) : std::nullopt;
}

void LabelTable::show_chosen() {
  const auto row = chosen_row();
  if (!row) return clearSelection();
  if (selectionModel()->isRowSelected(*row)) return;
  const int column = hasFocus() ? std::max(0, currentIndex().column()) : LabelTableModel::text_column;
  selectionModel()->setCurrentIndex(labels_->index(*row, column),
                                    QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void LabelTable::choose_row(const QItemSelection& selected) {
  const QItemSelection all = selectionModel()->selection();
  if (all.isEmpty() || labels_->is_following()) return;
  const auto chosen = chosen_row();
  if (chosen && selectionModel()->isRowSelected(*chosen)) return;
  const LabelId id = labels_->id_at((selected.isEmpty() ? all : selected).front().top());
  models_.labelling.choose(id);
  if (models_.state().chosen_label() == id) models_.navigator.reveal(models_.state().selection->box);
}

void LabelTable::close_editor_of_removed_label() {
  QWidget* editor = state() == EditingState ? indexWidget(currentIndex()) : nullptr;
  if (editor == nullptr || models_.labels.labels()->find(labels_->id_at(currentIndex().row()))) return;
  closeEditor(editor, QAbstractItemDelegate::NoHint);
  if (std::exchange(is_visited_, false)) Q_EMIT visit_ended();
}

void LabelTable::rename_chosen() {
  const auto row = chosen_row();
  if (!row || state() == EditingState) return;
  is_visited_ = !hasFocus();
  if (is_visited_ || !currentIndex().flags().testFlag(Qt::ItemIsEditable))
    selectionModel()->setCurrentIndex(labels_->index(*row, LabelTableModel::text_column),
                                      QItemSelectionModel::NoUpdate);
  edit(currentIndex());
}

}  // namespace hopscope
