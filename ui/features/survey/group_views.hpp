#pragma once

#include <QAbstractScrollArea>

#include "engine/survey/call_groups.hpp"
#include "ui/features/search/thumbnails.hpp"
#include "ui/widgets/plot_view.hpp"

namespace hopscope {

/// Groups, with the calls that they are made of.
struct GroupedCalls {
  std::shared_ptr<const Input> input;
  std::shared_ptr<const Detections> calls;
  CallGroups groups;

  Match match_of(int call) const {
    return {calls->rows[call].box, 0, 0, calls->rows[call].channel_in(*input->recording)};
  }
  /// Its name, or else its number.
  QString title_of(int group) const;
};

/// A row for each group, with its most typical calls first.
class GroupRows : public QAbstractScrollArea {
  Q_OBJECT
 public:
  explicit GroupRows(SearchModels& models);
  /// Null for none.
  void show_groups(const std::shared_ptr<const GroupedCalls>& grouped, int chosen);

 Q_SIGNALS:
  /// The call is -1 where the row's heading was clicked.
  void clicked(int group, int call);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  QRect row_of(int group) const;
  QRect tile_of(int group, int place) const;
  int tiles_in(int group) const;

  SearchModels& models_;
  Thumbnails thumbnails_;
  std::shared_ptr<const GroupedCalls> grouped_;
  int chosen_ = 0;
};

/// Every call by its two strongest components, in its group's colour.
class GroupMap : public PlotView {
  Q_OBJECT
 public:
  explicit GroupMap(const PictureModel& pictures);
  void show_groups(const std::shared_ptr<const GroupedCalls>& grouped, int chosen);

 Q_SIGNALS:
  void clicked(int group, int call);

 private:
  /// Gives each call that is drawn its group and its place. Of a large group those are only some.
  void for_each_dot(QSize size, const std::function<void(int group, int call, QPointF at)>& visit) const;

  std::shared_ptr<const GroupedCalls> grouped_;
  int chosen_ = 0;
};

}  // namespace hopscope
