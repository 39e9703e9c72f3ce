#pragma once

#include <QCheckBox>

#include "engine/measure/window_figures.hpp"
#include "ui/features/inspector/inspector_feature.hpp"
#include "ui/widgets/chart.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

class QGridLayout;
class QSlider;

namespace hopscope {

/// The window's shape, response and overlap, with its figures of merit; in a comparison, A's and B's together.
/// The axes stay put while the window changes.
class InspectorPanel : public Panel {
 public:
  explicit InspectorPanel(InspectorModels& models);

 private:
  struct Subject {
    QString name;  ///< "A" or "B"; empty outside a comparison.
    Analysis analysis;
    double rate_hz = 0;
    bool operator==(const Subject&) const = default;
  };
  using Inspected = std::vector<std::pair<Subject, WindowFigures>>;

  QWidget* make_controls();
  QWidget* make_figures();

  void show_parameter();
  std::vector<Subject> subjects() const;
  void refresh() override;
  void show_figures(const Inspected& inspected);
  void show_curves(const Inspected& inspected);

  InspectorModels& models_;
  QWidget* controls_ = nullptr;
  QLabel* parameter_name_ = note_label();
  QSlider* parameter_ = nullptr;

  Chart* shape_ = new Chart(tr("Window shape"), tr("The weight of each sample in a frame"));
  Chart* response_ = new Chart(tr("Frequency response"), tr("How a pure tone spreads into the bins around it"));
  Chart* overlap_ = new Chart(tr("Overlapped sum"),
                              tr("Each sample's weight summed over all frames; flat means that all count alike"));

  QGridLayout* table_ = nullptr;
  QLabel* coverage_ = note_label();
  std::pair<std::vector<Subject>, QSize> shown_;
  Task task_{models_.activities, tr("Inspecting"), Priority::ordinary};
};

}  // namespace hopscope
