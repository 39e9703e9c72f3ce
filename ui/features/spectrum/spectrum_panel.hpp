#pragma once

#include <QCheckBox>

#include "ui/features/spectrum/spectra.hpp"
#include "ui/features/spectrum/spectrum_feature.hpp"
#include "ui/features/spectrum/spectrum_view.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// The spectrum under the pointer, or the selection's mean and maximum, with a band and a dB range of its own.
class SpectrumPanel final : public Panel {
  Q_OBJECT
 public:
  explicit SpectrumPanel(SpectrumModels& models);
  QSize sizeHint() const override { return {600, 190}; }

 Q_SIGNALS:
  /// The plot has a title and a caption.
  void export_requested(const hopscope::SpectrumPlot& plot, const hopscope::Spectra& spectra);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* make_controls();
  Viewport band() const;
  void follow_view();
  void zoom(double from, double to);
  void hold(bool holds);
  void request_export();

  void refresh() override;
  void redraw();

  SpectrumModels& models_;
  QBoxLayout* heading_ = nullptr;
  SpectrumView* view_;
  QLabel* subject_ = plain_label();
  QDoubleSpinBox* low_db_ = nullptr;
  QDoubleSpinBox* high_db_ = nullptr;
  QCheckBox* auto_db_ = nullptr;

  Viewport followed_;             ///< The picture's band, when it was last seen.
  std::optional<Viewport> zoom_;  ///< In place of it, until that changes.
  std::optional<DbRange> db_;
  std::optional<SpectrumPlot::Curve> held_;
  std::optional<SpectraRequest> requested_;
  std::optional<Spectra> spectra_;
  Task task_{models_.activities, tr("Spectra"), Priority::ordinary};
};

}  // namespace hopscope
