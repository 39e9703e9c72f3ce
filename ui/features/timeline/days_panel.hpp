#pragma once

#include "ui/features/timeline/timeline_feature.hpp"
#include "ui/figure/daily_plot.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// A timeline's days, one below the other, coloured by the level in the band that is in view. A click goes there.
class DaysPanel : public Panel {
  Q_OBJECT
 public:
  explicit DaysPanel(TimelineModels& models);

  const DailyPlot& plot() const { return plot_; }
  /// The widget that shows it.
  QWidget& view() { return *view_; }

 Q_SIGNALS:
  void export_requested(const hopscope::DailyRequest& request, const hopscope::DailyPlot& plot);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  std::optional<DailyRequest> wanted() const;
  QRect area() const;
  /// From the timeline's seconds to those since the first midnight.
  double since_midnight_s(double seconds) const;
  void refresh() override;
  void paint_view();
  void read_out(QPointF position);
  void go_to(QPointF position);

  TimelineModels& models_;
  QLabel* subject_ = plain_label();
  QPushButton* export_ = nullptr;
  QWidget* view_ = new QWidget;
  std::optional<DailyRequest> requested_;
  DailyPlot plot_;
  QImage painted_;  ///< The plot, which a move of the view leaves as it is.
  Task task_{models_.activities, tr("Days"), Priority::ordinary};
};

}  // namespace hopscope
