#include "ui/panels/labels_panel.hpp"

#include <QHeaderView>

#include "ui/figure/figure_painter.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

enum Column { text_column, start_column, end_column, low_column, high_column, channel_column, fixed_columns };

class LabelModel final : public QAbstractTableModel {
 public:
  LabelModel(Workspace& workspace, LabelStore& store, QObject* parent)
      : QAbstractTableModel(parent), workspace_(workspace), store_(store), set_(store.labels()) {
    connect(&store, &LabelStore::changed, this, [this] {
      const bool same_shape = store_.labels()->labels.size() == set_->labels.size() &&
                              store_.labels()->extra_columns == set_->extra_columns;
      if (!same_shape) beginResetModel();
      set_ = store_.labels();
      if (!same_shape) return endResetModel();
      if (rowCount({}) > 0) Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    });
  }

  int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(set_->labels.size()); }
  int columnCount(const QModelIndex& /*parent*/) const override {
    return fixed_columns + static_cast<int>(set_->extra_columns.size());
  }
  Qt::ItemFlags flags(const QModelIndex& index) const override {
    return QAbstractTableModel::flags(index) | Qt::ItemIsEditable;
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (role != Qt::DisplayRole || orientation == Qt::Vertical)
      return QAbstractTableModel::headerData(section, orientation, role);
    if (section >= fixed_columns) return display_text(set_->extra_columns.at(section - fixed_columns));
    return QStringList{tr("Label"), tr("Start (s)"), tr("End (s)"), tr("Low (Hz)"), tr("High (Hz)"), tr("Channel")}.at(
        section);
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const bool numeric = index.column() > text_column && index.column() < fixed_columns;
    if (role == Qt::TextAlignmentRole)
      return static_cast<int>((numeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    if (role != Qt::DisplayRole && role != Qt::EditRole) return {};
    const Label& label = set_->labels.at(index.row());
    const auto frequency = [](std::optional<double> hz) { return hz ? QString::number(*hz, 'f', 1) : QString(); };
    switch (index.column()) {
      case text_column: return QString::fromStdString(label.text);
      case start_column: return QString::number(label.start_s, 'f', 6);
      case end_column: return QString::number(label.end_s, 'f', 6);
      case low_column: return frequency(label.low_hz);
      case high_column: return frequency(label.high_hz);
      case channel_column: return QString::number(label.channel);
      default: {
        const auto found = label.extra.find(set_->extra_columns.at(index.column() - fixed_columns));
        return found == label.extra.end() ? QString() : QString::fromStdString(found->second);
      }
    }
  }

  bool setData(const QModelIndex& index, const QVariant& value, int role) override {
    if (role != Qt::EditRole || value == data(index, role)) return false;
    Label label = set_->labels.at(index.row());
    const std::string text = value.toString().toStdString();
    const auto number = to_number(value.toString().replace(',', '.').toStdString());
    const double required = number.value_or(-1);
    switch (index.column()) {
      case text_column: label.text = text; break;
      case start_column: label.move_to({required, label.end_s, label.box(0).low_hz, label.box(0).high_hz}, 0); break;
      case end_column: label.end_s = required; break;
      case low_column: label.low_hz = trim(text).empty() ? std::nullopt : std::optional(required); break;
      case high_column: label.high_hz = trim(text).empty() ? std::nullopt : std::optional(required); break;
      case channel_column: label.channel = static_cast<int>(std::clamp(required, 0.0, 1e6)); break;
      default: label.extra[set_->extra_columns.at(index.column() - fixed_columns)] = text;
    }
    const Box box = label.box(1e300);
    if (index.column() != text_column && (box.start_s < 0 || box.end_s < box.start_s || box.low_hz < 0 ||
                                          box.high_hz < box.low_hz || label.channel < 1)) {
      Q_EMIT workspace_.notice(
          tr("'%1' does not fit there: a label needs numbers from 0 that run from low to high.").arg(value.toString()));
      return false;
    }
    store_.replace(index.row(), label);
    return true;
  }

 private:
  Workspace& workspace_;
  LabelStore& store_;
  std::shared_ptr<const LabelSet> set_;
};

}  // namespace

LabelsPanel::LabelsPanel(Workspace& workspace, LabelStore& labels) : labels_(labels) {
  described(this, tr("Labels"), tr("Double-click a cell to edit it. Ctrl+B labels the selection"));
  setModel(new LabelModel(workspace, labels, this));
  setFrameShape(QFrame::NoFrame);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setEditTriggers(DoubleClicked | EditKeyPressed);
  setColumnWidth(text_column, 220);
  horizontalHeader()->setHighlightSections(false);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  connect(&labels, &LabelStore::current_changed, this, &LabelsPanel::follow_current);
  connect(model(), &QAbstractItemModel::modelReset, this, &LabelsPanel::follow_current);
  connect(itemDelegate(), &QAbstractItemDelegate::closeEditor, this,
          [this](QWidget*, QAbstractItemDelegate::EndEditHint hint) {
            if (hint != QAbstractItemDelegate::EditNextItem && hint != QAbstractItemDelegate::EditPreviousItem)
              Q_EMIT editing_finished();
          });
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this, &workspace](const QItemSelection& chosen) {
            if (chosen.isEmpty() || chosen.front().top() == labels_.current()) return;
            labels_.set_current(chosen.front().top());
            workspace.reveal(workspace.selection()->box);
          });
}

void LabelsPanel::follow_current() {
  if (labels_.current() < 0) return clearSelection();
  if (!selectionModel()->isRowSelected(labels_.current()))
    setCurrentIndex(model()->index(labels_.current(), text_column));
}

void LabelsPanel::rename_current() {
  if (labels_.current() < 0) return;
  setCurrentIndex(model()->index(labels_.current(), text_column));
  edit(currentIndex());
}

}  // namespace hopscope
