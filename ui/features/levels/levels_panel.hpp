#pragma once

#include <QCheckBox>
#include <QLineEdit>

#include "engine/levels/band_levels.hpp"
#include "ui/features/levels/levels_feature.hpp"
#include "ui/figure/line_plot.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// The sound levels of the view: of one band over time, and of all bands.
class LevelsPanel : public Panel {
  Q_OBJECT
 public:
  explicit LevelsPanel(LevelsModels& models);

  const LinePlot& over_time() const { return over_time_; }

 Q_SIGNALS:
  void export_requested(const hopscope::LevelsRequest& request);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Result {
    LevelsRequest request;
    std::vector<IntervalLevels> intervals;
    std::optional<IntervalLevels> overall;
  };

  QWidget* make_choices();
  /// Throws UsageError for what has been typed.
  LevelsRequest wanted() const;
  void refresh() override;
  void compute();
  void list_bands();
  void make_plots();
  void say(const QString& text);

  LevelsModels& models_;
  QComboBox* bands_ = nullptr;
  QComboBox* band_ = nullptr;
  QComboBox* weighting_ = nullptr;
  QComboBox* every_ = nullptr;
  QLineEdit* percents_ = nullptr;
  QCheckBox* welch_ = nullptr;
  QPushButton* compute_ = nullptr;
  QWidget* view_ = new QWidget;
  QString note_;  ///< In place of the plots.
  std::optional<LevelsRequest> requested_;
  std::optional<Result> result_;
  LinePlot over_time_;
  LinePlot over_bands_;
  Task task_{models_.activities, tr("Levels"), Priority::ordinary};
};

}  // namespace hopscope
