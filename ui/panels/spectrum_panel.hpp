#pragma once

#include <QCheckBox>

#include "ui/model/context.hpp"
#include "ui/model/spectra.hpp"
#include "ui/panels/panel.hpp"
#include "ui/panels/spectrum_view.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {

/// The spectrum under the pointer, or the selection's mean and maximum, with a band and a dB range of its own.
class SpectrumPanel final : public Panel {
  Q_OBJECT
 public:
  explicit SpectrumPanel(Context& context);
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

  Context& context_;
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
  Task task_{context_.activities, tr("Spectra"), Priority::ordinary};
};

}  // namespace hopscope
