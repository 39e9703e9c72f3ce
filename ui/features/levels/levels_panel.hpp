#pragma once

#include <QCheckBox>
#include <QLineEdit>

#include "ui/features/levels/levels_feature.hpp"
#include "ui/figure/level_plot.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// One plot of the sound levels of the selection, or else of the view.
class LevelsPanel : public Panel {
  Q_OBJECT
 public:
  /// What the controls ask for.
  struct Wish {
    LevelPlotKind kind = LevelPlotKind::time;
    LevelsRequest table;  ///< With all bands, where the plot has only one.
    LevelsRequest plot;
    bool operator==(const Wish&) const = default;
  };

  explicit LevelsPanel(LevelsModels& models);

  const std::optional<LevelPlot>& plot() const { return plot_; }

 Q_SIGNALS:
  void export_requested(const hopscope::LevelsPanel::Wish& wish);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QWidget* make_choices();
  LevelPlotKind kind() const { return static_cast<LevelPlotKind>(kind_->currentIndex()); }
  void suit_choices_to_kind();
  /// Both throw UsageError for what has been typed.
  LevelsRequest wanted_table() const;
  Wish wanted();
  /// Offers these, and returns the one that is chosen.
  const LevelBand& choose_among(const std::vector<LevelBand>& bands);
  void refresh() override;
  void compute();
  void show_report(LevelReport report);
  void say(const QString& text);

  LevelsModels& models_;
  QComboBox* kind_ = nullptr;
  QComboBox* bands_ = nullptr;
  QComboBox* band_ = nullptr;
  QComboBox* weighting_ = nullptr;
  QComboBox* every_ = nullptr;
  QLineEdit* percents_ = nullptr;
  QCheckBox* welch_ = nullptr;
  QPushButton* compute_ = nullptr;
  QWidget* view_ = new QWidget;
  QString note_;  ///< In place of the plot.
  std::optional<Wish> requested_;
  std::optional<LevelPlot> plot_;
  Task task_{models_.activities, tr("Levels"), Priority::ordinary};
};

}  // namespace hopscope
