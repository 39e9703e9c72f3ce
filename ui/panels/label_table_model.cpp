#include "ui/panels/label_table_model.hpp"

#include <QScopedValueRollback>
#include <unordered_map>

#include "ui/figure/ink.hpp"

namespace hopscope {

LabelTableModel::LabelTableModel(Context& context, QObject* parent) : QAbstractTableModel(parent), context_(context) {
  connect(&context.labels, &LabelStore::changed, this, &LabelTableModel::follow_store);
  follow_store();
}

std::optional<int> LabelTableModel::row_of(LabelId id) const { return labels_->position_of(id); }

void LabelTableModel::follow_store() {
  const LabelSnapshot labels = context_.labels.labels();
  Q_EMIT about_to_follow();
  {
    const QScopedValueRollback following(is_following_, true);
    follow_columns(labels->columns.extra);
    follow_rows(labels);
  }
  Q_EMIT followed();
}

void LabelTableModel::follow_columns(const std::vector<std::string>& columns) {
  const auto same = static_cast<int>(std::ranges::mismatch(extra_columns_, columns).in1 - extra_columns_.begin());
  if (same < std::ssize(extra_columns_)) {
    beginRemoveColumns({}, first_extra_column + same, columnCount() - 1);
    extra_columns_.resize(same);
    endRemoveColumns();
  }
  if (same < std::ssize(columns)) {
    beginInsertColumns({}, columnCount(), first_extra_column + static_cast<int>(columns.size()) - 1);
    extra_columns_ = columns;
    endInsertColumns();
  }
}

/// The rows grow at the end, are rearranged, and shrink at the end. That is three notices however much has changed.
void LabelTableModel::follow_rows(const LabelSnapshot& labels) {
  const int count = static_cast<int>(labels->entries.size());
  if (count > row_count_) {
    beginInsertRows({}, row_count_, count - 1);
    row_count_ = count;
    endInsertRows();
  }
  rearrange_rows(labels);
  if (count < row_count_) {
    beginRemoveRows({}, count, row_count_ - 1);
    row_count_ = count;
    endRemoveRows();
  }
}

/// The selection and any open editor go with their label. Those of a label that is gone become invalid.
void LabelTableModel::rearrange_rows(const LabelSnapshot& labels) {
  Q_EMIT layoutAboutToBeChanged({}, VerticalSortHint);
  const LabelSnapshot before = std::exchange(labels_, labels);
  std::unordered_map<int, std::optional<int>> new_rows;
  for (const QModelIndex& held : persistentIndexList()) {
    const auto [found, is_new] = new_rows.try_emplace(held.row());
    if (is_new && held.row() < std::ssize(before->entries)) found->second = row_of(before->entries[held.row()].id);
    changePersistentIndex(held, found->second ? index(*found->second, held.column()) : QModelIndex());
  }
  Q_EMIT layoutChanged({}, VerticalSortHint);
}

int LabelTableModel::rowCount(const QModelIndex& /*parent*/) const { return row_count_; }

int LabelTableModel::columnCount(const QModelIndex& /*parent*/) const {
  return first_extra_column + static_cast<int>(extra_columns_.size());
}

Qt::ItemFlags LabelTableModel::flags(const QModelIndex& index) const {
  return QAbstractTableModel::flags(index) | Qt::ItemIsEditable;
}

QVariant LabelTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role != Qt::DisplayRole || orientation == Qt::Vertical)
    return QAbstractTableModel::headerData(section, orientation, role);
  if (section >= first_extra_column) return display_text(extra_columns_.at(section - first_extra_column));
  return QStringList{tr("Label"), tr("Start (s)"), tr("End (s)"), tr("Low (Hz)"), tr("High (Hz)"), tr("Channel")}.value(
      section);
}

QVariant LabelTableModel::data(const QModelIndex& index, int role) const {
  const bool is_number = index.column() > text_column && index.column() < first_extra_column;
  if (role == Qt::TextAlignmentRole)
    return static_cast<int>((is_number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
  const bool is_blank = !index.isValid() || index.row() >= std::ssize(labels_->entries);
  if (is_blank || (role != Qt::DisplayRole && role != Qt::EditRole)) return {};

  const Label& label = *labels_->entries.at(index.row()).label;
  const auto frequency = [](std::optional<double> hz) { return hz ? QString::number(*hz, 'f', 1) : QString(); };
  switch (index.column()) {
    case text_column: return QString::fromStdString(label.text);
    case start_column: return QString::number(label.start_s, 'f', 6);
    case end_column: return QString::number(label.end_s, 'f', 6);
    case low_column: return frequency(label.low_hz);
    case high_column: return frequency(label.high_hz);
    case channel_column: return QString::number(label.channel);
    default: {
      const auto found = label.extra.find(extra_columns_.at(index.column() - first_extra_column));
      return found == label.extra.end() ? QString() : QString::fromStdString(found->second);
    }
  }
}

bool LabelTableModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (!index.isValid() || role != Qt::EditRole || value == data(index, role)) return false;
  Label label = *labels_->entries.at(index.row()).label;
  const std::string text = value.toString().toStdString();
  // What is not a number counts as -1, which no cell may hold.
  const double number = to_number(value.toString().replace(',', '.').toStdString()).value_or(-1);
  const std::optional<double> frequency_hz = trim(text).empty() ? std::nullopt : std::optional(number);

  Box box = label.box(0);
  switch (index.column()) {
    case text_column: label.text = text; break;
    case start_column:
      box.start_s = number;
      label.move_to(box, 0);
      break;
    case end_column: label.end_s = number; break;
    case low_column: label.low_hz = frequency_hz; break;
    case high_column: label.high_hz = frequency_hz; break;
    case channel_column: label.channel = static_cast<int>(std::clamp(number, 0.0, 1e6)); break;
    default: label.extra[extra_columns_.at(index.column() - first_extra_column)] = text;
  }

  box = label.box(std::numeric_limits<double>::max());
  const bool is_number = index.column() > text_column && index.column() < first_extra_column;
  const bool is_in_order = box.start_s >= 0 && box.end_s >= box.start_s && box.low_hz >= 0 && box.high_hz >= box.low_hz;
  if (is_number && (index.column() == channel_column ? label.channel < 1 : !is_in_order)) {
    context_.messages.warn(tr("'%1' does not fit there: a label needs numbers from 0 that run from low to high, and a "
                              "channel from 1.")
                               .arg(value.toString()));
    return false;
  }
  context_.labelling.replace(id_at(index.row()), label);
  return true;
}

}  // namespace hopscope
