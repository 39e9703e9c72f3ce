#pragma once

#include <QAbstractTableModel>

#include "ui/model/context.hpp"

namespace hopscope {

/// The labels as rows. It reports a change row by row, so that someone else's edit does not disturb a cell in which
/// the user is typing.
class LabelTableModel final : public QAbstractTableModel {
  Q_OBJECT
 public:
  enum Column { text_column, start_column, end_column, low_column, high_column, channel_column, first_extra_column };

  LabelTableModel(Context& context, QObject* parent);

  LabelId id_at(int row) const { return labels_->entries.at(row).id; }
  std::optional<int> row_of(LabelId id) const;
  /// Whether rows are being added or removed. A view's selection may then move without the user.
  bool is_following() const { return is_following_; }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 Q_SIGNALS:
  /// The store has other labels than the rows.
  void about_to_follow();
  /// The rows are the store's labels again.
  void followed();

 private:
  void follow_store();
  void follow_columns(const std::vector<std::string>& columns);
  void follow_rows(const LabelSnapshot& labels);
  void rearrange_rows(const LabelSnapshot& labels);

  Context& context_;
  LabelSnapshot labels_ = std::make_shared<const LabelList>();
  int row_count_ = 0;  ///< Differs from the labels' only while following. The rows past them are then blank.
  std::vector<std::string> extra_columns_;
  bool is_following_ = false;
};

}  // namespace hopscope
