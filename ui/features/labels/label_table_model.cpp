#include "ui/features/labels/label_table_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QScopedValueRollback>

#include "ui/figure/name_colours.hpp"

namespace hopscope {
namespace {

constexpr const char* stored_name = "label_columns";
constexpr const char* stored_units_name = "label_units";

int alignment_of(const LabelColumn& column) {
  return (column.is_number() ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
}

/// Numbers come first, in their order, and empty cells last.
struct SortKey {
  double number = 0;
  QString text;

  explicit SortKey(const QVariant& value) {
    bool is_number = false;
    number = value.toDouble(&is_number);
    if (is_number && std::isfinite(number)) return;
    text = value.toString().toCaseFolded();
    number = text.isEmpty() ? INFINITY : std::numeric_limits<double>::max();
  }
  bool operator<(const SortKey& other) const { return std::tie(number, text) < std::tie(other.number, other.text); }
};

}  // namespace

LabelTableModel::LabelTableModel(LabelModels& models, QObject* parent) : QAbstractTableModel(parent), models_(models) {
  auto stored = models.preferences.get().window;
  for (const std::string_view name : split(stored[stored_name], ',')) {
    if (!name.empty()) choice_.derived.emplace_back(name);
  }
  choice_.in_kilohertz = stored[stored_units_name].starts_with("kHz");
  choice_.in_milliseconds = stored[stored_units_name].ends_with("ms");
  connect(&models.labels, &LabelStore::changed, this, &LabelTableModel::follow_store);
  models.workspace.on_change(Aspect::input, this, [this] {
    follow_columns();
    Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    tell_of_new_cells();
  });
  connect(&models.label_figures, &LabelFigures::changed, this, [this](bool is_done) {
    if (is_done && sorted_by_ && sorted_by_->needs_measuring()) follow_store();
    tell_of_new_cells();
  });
  follow_store();
}

/// Only the cells that are worked out, since an editor on any other would lose what has been typed.
void LabelTableModel::tell_of_new_cells() {
  const auto first = static_cast<int>(std::ranges::count_if(columns_, &LabelColumn::is_editable));
  if (row_count_ > 0 && first < columnCount())
    Q_EMIT dataChanged(index(0, first), index(row_count_ - 1, columnCount() - 1));
}

void LabelTableModel::choose(const ColumnChoice& choice) {
  choice_ = choice;
  models_.preferences.update([choice](Preferences& stored) {
    stored.window[stored_name] = fmt::format("{}", fmt::join(choice.derived, ","));
    stored.window[stored_units_name] =
        fmt::format("{},{}", choice.in_kilohertz ? "kHz" : "Hz", choice.in_milliseconds ? "ms" : "s");
  });
  follow_store();
}

ShownTable LabelTableModel::shown() const {
  ShownTable table{.input = models_.state().side().input,
                   .columns = columns_,
                   .measuring = models_.label_figures.measuring(),
                   .tracks = models_.label_figures.tracks()};
  // The chosen label is in sight whatever the filter says, but only so that it can be edited.
  std::ranges::copy_if(rows_->entries, std::back_inserter(table.rows),
                       [this](const LabelEntry& entry) { return matches_filter(entry); });
  for (const LabelEntry& entry : table.rows) table.intervals_s.push_back(interval_s_of(entry));
  return table;
}

void LabelTableModel::set_filter(const QString& words) {
  filters_by_names_ = words.contains(',');
  filter_ = words.split(filters_by_names_ ? ',' : ' ');
  for (QString& word : filter_) word = word.trimmed();
  filter_.removeAll(QString());
  follow_store();
}

void LabelTableModel::sort(int column, Qt::SortOrder order) {
  sorted_by_ = column >= 0 && column < columnCount() ? std::optional(columns_[column]) : std::nullopt;
  order_ = order;
  follow_store();
}

void LabelTableModel::follow_store() {
  if (is_following_) return;
  Q_EMIT about_to_follow();
  if (std::exchange(all_, models_.labels.labels()) != all_) intervals_s_.clear();
  {
    const QScopedValueRollback following(is_following_, true);
    follow_columns();
    follow_rows(arranged());
  }
  Q_EMIT followed();
}

void LabelTableModel::follow_columns() {
  ColumnChoice choice = choice_;
  if (const auto& input = models_.state().side().input; input && input->spec.timeline)
    choice.derived.insert(choice.derived.begin(), "file");
  if (models_.labels.shows_rejected()) choice.derived.emplace_back(verdict_column);
  const std::vector<LabelColumn> columns = LabelColumn::all(all_->columns, choice);
  if (sorted_by_ && std::ranges::count(columns, *sorted_by_) == 0) sorted_by_.reset();

  const auto same = static_cast<int>(std::ranges::mismatch(columns_, columns).in1 - columns_.begin());
  if (same < columnCount()) {
    beginRemoveColumns({}, same, columnCount() - 1);
    columns_.resize(same);
    endRemoveColumns();
  }
  if (same < std::ssize(columns)) {
    beginInsertColumns({}, same, static_cast<int>(columns.size()) - 1);
    columns_ = columns;
    endInsertColumns();
  }
}

QVariant LabelTableModel::value_of(const LabelEntry& entry, const LabelColumn& column) const {
  if (!models_.state().has_input()) return {};
  return column.value(*entry.label,
                      {.input = *models_.state().side().input,
                       .measured = column.needs_measuring() ? models_.label_figures.find(entry) : nullptr,
                       .interval_s = column.kind == LabelColumn::Kind::interval ? interval_s_of(entry) : NAN});
}

double LabelTableModel::interval_s_of(const LabelEntry& entry) const {
  if (intervals_s_.empty() && models_.state().has_input()) {
    const std::vector<double> intervals = intervals_s(all_->entries, *models_.state().side().input);
    for (std::size_t index = 0; index < intervals.size(); ++index)
      intervals_s_[all_->entries[index].id] = intervals[index];
  }
  const auto found = intervals_s_.find(entry.id);
  return found == intervals_s_.end() ? NAN : found->second;
}

bool LabelTableModel::passes_filter(const LabelEntry& entry) const {
  return entry.id == models_.state().chosen_label() || matches_filter(entry);
}

bool LabelTableModel::matches_filter(const LabelEntry& entry) const {
  if (filter_.isEmpty()) return true;
  if (filters_by_names_) return filter_.contains(QString::fromStdString(entry.label->text).trimmed());
  QString words;
  for (const LabelColumn& column : columns_) {
    if (!column.is_number()) words += value_of(entry, column).toString() + ' ';
  }
  return std::ranges::all_of(filter_, [&](const QString& word) { return words.contains(word, Qt::CaseInsensitive); });
}

LabelSnapshot LabelTableModel::arranged() const {
  if (filter_.isEmpty() && !sorted_by_) return all_;
  std::vector<std::pair<SortKey, const LabelEntry*>> keyed;
  for (const LabelEntry& entry : all_->entries) {
    if (passes_filter(entry)) keyed.emplace_back(sorted_by_ ? value_of(entry, *sorted_by_) : QVariant(), &entry);
  }
  std::ranges::stable_sort(keyed, [this](const auto& a, const auto& b) {
    const bool has_empty = std::isinf(a.first.number) || std::isinf(b.first.number);
    return order_ == Qt::AscendingOrder || has_empty ? a.first < b.first : b.first < a.first;
  });

  LabelList rows;
  for (const auto& [key, entry] : keyed) rows.entries.push_back(*entry);
  return std::make_shared<const LabelList>(std::move(rows));
}

/// The rows grow at the end, are rearranged, and shrink at the end. That is three notices however much has changed.
void LabelTableModel::follow_rows(const LabelSnapshot& rows) {
  const int count = static_cast<int>(rows->entries.size());
  if (count > row_count_) {
    beginInsertRows({}, row_count_, count - 1);
    row_count_ = count;
    endInsertRows();
  }
  rearrange_rows(rows);
  if (count < row_count_) {
    beginRemoveRows({}, count, row_count_ - 1);
    row_count_ = count;
    endRemoveRows();
  }
}

/// The selection and any open editor go with their label. Those of a label that is gone become invalid.
void LabelTableModel::rearrange_rows(const LabelSnapshot& rows) {
  Q_EMIT layoutAboutToBeChanged({}, VerticalSortHint);
  const LabelSnapshot before = std::exchange(rows_, rows);
  const QModelIndexList held = persistentIndexList();
  std::unordered_map<LabelId, int> new_rows;
  for (const QModelIndex& one : held) {
    if (one.row() < std::ssize(before->entries)) new_rows.emplace(before->entries[one.row()].id, -1);
  }
  for (int row = 0; row < std::ssize(rows->entries) && !new_rows.empty(); ++row) {
    if (const auto found = new_rows.find(rows->entries[row].id); found != new_rows.end()) found->second = row;
  }

  QModelIndexList moved;
  for (const QModelIndex& one : held)
    moved << index(one.row() < std::ssize(before->entries) ? new_rows.at(before->entries[one.row()].id) : -1,
                   one.column());
  changePersistentIndexList(held, moved);
  Q_EMIT layoutChanged({}, VerticalSortHint);
}

int LabelTableModel::rowCount(const QModelIndex& /*parent*/) const { return row_count_; }

int LabelTableModel::columnCount(const QModelIndex& /*parent*/) const { return static_cast<int>(columns_.size()); }

Qt::ItemFlags LabelTableModel::flags(const QModelIndex& index) const {
  return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable,
                                                   index.isValid() && columns_.at(index.column()).is_editable());
}

QVariant LabelTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role == Qt::TextAlignmentRole && orientation == Qt::Horizontal && section < columnCount())
    return alignment_of(columns_.at(section));
  if (role != Qt::DisplayRole || orientation == Qt::Vertical || section >= columnCount())
    return QAbstractTableModel::headerData(section, orientation, role);
  return columns_.at(section).title(models_.state().side().input);
}

QVariant LabelTableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid() || index.row() >= std::ssize(rows_->entries)) return {};
  const LabelColumn& column = columns_.at(index.column());
  const LabelEntry& entry = rows_->entries[index.row()];
  if (role == Qt::TextAlignmentRole) return alignment_of(column);
  if (role == Qt::DecorationRole && index.column() == text_column)
    return NameColours::shared(all_, models_.pictures.scene().label_colour())->of(entry.label->text);
  return role == Qt::DisplayRole || role == Qt::EditRole ? column.text_of(value_of(entry, column)) : QVariant();
}

bool LabelTableModel::set_cells(const std::vector<int>& rows, int column, const QString& value) {
  std::vector<LabelChange> changes;
  for (const int row : rows) {
    const LabelEntry& entry = rows_->entries.at(row);
    if (value == data(index(row, column), Qt::EditRole)) continue;
    Label label = *entry.label;
    if (!columns_.at(column).set(label, value, models_.state().shows_iq())) {
      models_.messages.warn(tr("'%1' does not fit there: a label needs numbers from 0 that run from low to high, and "
                               "a channel from 1.")
                                .arg(value));
      return false;
    }
    changes.push_back(
        {.id = entry.id, .before = entry.label, .after = std::make_shared<const Label>(std::move(label))});
  }
  if (changes.size() == 1) models_.labelling.replace(changes.front().id, *changes.front().after);
  if (changes.size() > 1) models_.labelling.apply({.labels = changes});
  return !changes.empty();
}

bool LabelTableModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  return index.isValid() && role == Qt::EditRole && set_cells({index.row()}, index.column(), value.toString());
}

}  // namespace hopscope
