#pragma once

#include <QAbstractTableModel>

#include "ui/features/labels/label_columns.hpp"
#include "ui/features/labels/label_feature.hpp"
#include "ui/features/labels/shown_table.hpp"

namespace hopscope {

/// The labels as rows, sorted and filtered. It reports a change row by row, so that someone else's edit does not
/// disturb a cell in which the user is typing.
class LabelTableModel final : public QAbstractTableModel {
  Q_OBJECT
 public:
  static constexpr int text_column = 0;

  LabelTableModel(LabelModels& models, QObject* parent);

  LabelId id_at(int row) const { return rows_->entries.at(row).id; }
  std::optional<int> row_of(LabelId id) const { return rows_->position_of(id); }
  const std::vector<LabelColumn>& columns() const { return columns_; }
  /// Whether rows are being added or removed. A view's selection may then move without the user.
  bool is_following() const { return is_following_; }

  /// It lasts from one run to the next.
  const ColumnChoice& choice() const { return choice_; }
  void choose(const ColumnChoice& choice);
  /// The rows and columns as they now are. It needs an input.
  ShownTable shown() const;
  /// Keeps the rows with all these words in their name, own cells or file; and the chosen label. Names between
  /// commas keep the rows that have any of those as their whole name.
  void set_filter(const QString& words);
  /// Brings the chosen label in, if the filter hides it.
  void follow_store();
  /// As one step of undo. Where the value does not fit one of them, it warns and changes none.
  bool set_cells(const std::vector<int>& rows, int column, const QString& value);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;
  void sort(int column, Qt::SortOrder order) override;

 Q_SIGNALS:
  /// The store has other labels than the rows.
  void about_to_follow();
  /// The rows are the store's labels again.
  void followed();

 private:
  QVariant value_of(const LabelEntry& entry, const LabelColumn& column) const;
  double interval_s_of(const LabelEntry& entry) const;
  bool matches_filter(const LabelEntry& entry) const;
  bool passes_filter(const LabelEntry& entry) const;
  LabelSnapshot arranged() const;
  void follow_columns();
  void follow_rows(const LabelSnapshot& rows);
  void rearrange_rows(const LabelSnapshot& rows);
  void tell_of_new_cells();

  LabelModels& models_;
  LabelSnapshot all_ = std::make_shared<const LabelList>();
  LabelSnapshot rows_ = all_;
  int row_count_ = 0;  ///< Differs from the rows' only while following. The rows past them are then blank.
  std::vector<LabelColumn> columns_;
  ColumnChoice choice_;
  QStringList filter_;
  bool filters_by_names_ = false;
  std::optional<LabelColumn> sorted_by_;
  Qt::SortOrder order_ = Qt::AscendingOrder;
  mutable std::unordered_map<LabelId, double> intervals_s_;  ///< Of all_, from when they are first needed.
  bool is_following_ = false;
};

}  // namespace hopscope
