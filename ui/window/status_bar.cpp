#include "ui/window/status_bar.hpp"

#include "engine/dsp/format.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {

StatusBar::StatusBar(Workspace& workspace, Readings& readings, Canvas& canvas)
    : workspace_(workspace),
      readings_(readings),
      canvas_(canvas),
      readout_(described(plain_label(), tr("Readout"),
                         tr("Time, frequency and level at the pointer, read from the samples"))),
      path_(described(note_label(), tr("Path"), tr("What made the picture, and how long it took"))),
      progress_(described(new QProgressBar, tr("Progress"), tr("Work in the background"))),
      cancel_(button(tr("Cancel"), tr("Stop this work"), [this] { Q_EMIT cancel_requested(); })) {
  setSizeGripEnabled(false);
  setContentsMargins(8, 0, 8, 0);
  setFixedHeight(cancel_->sizeHint().height() + 4);  // The picture must not change size when work starts.
  // Fixed sizes also keep a new text from laying the whole window out again.
  readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  path_->setWordWrap(false);
  path_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  path_->setFixedSize(fontMetrics().averageCharWidth() * 72, fontMetrics().height() + 4);
  progress_->setFixedWidth(170);
  addWidget(readout_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{progress_, cancel_, path_}) addPermanentWidget(widget);
  progress_->hide();
  cancel_->hide();
  reveal_.setSingleShot(true);
  connect(&reveal_, &QTimer::timeout, progress_, &QWidget::show);
  connect(&reveal_, &QTimer::timeout, cancel_, &QWidget::show);
  connect(&readings, &Readings::pointer_read, this, &StatusBar::show_readout);
  connect(&readings, &Readings::selection_measured, this, &StatusBar::show_readout);
  connect(&workspace, &Workspace::remark, this, [this](const QString& sentence) { showMessage(sentence, 5000); });
  connect(&canvas, &Canvas::progressed, this, [this](double fraction) { set_progress(tr("Analysing"), fraction); });
  connect(&canvas, &Canvas::failed, this, [this] { set_progress(tr("Analysing"), 1); });
  connect(&canvas, &Canvas::pictures_arrived, this, [this](bool exact) {
    set_progress(tr("Analysing"), exact ? 1 : 0);
    if (exact) show_path();
  });
}

void StatusBar::set_progress(const QString& activity, double fraction) {
  constexpr int reveal_ms = 250;
  activities_.removeAll(activity);
  if (fraction < 1) {
    activities_ << activity;
    progress_->setRange(0, fraction < 0 ? 0 : 100);
    progress_->setValue(qRound(100 * std::max(0.0, fraction)));
    progress_->setFormat(activity + " %p %");
    if (progress_->isHidden() && !reveal_.isActive()) reveal_.start(reveal_ms);
  } else if (activities_.isEmpty()) {
    reveal_.stop();
    progress_->hide();
    cancel_->hide();
  }
}

void StatusBar::show_readout() {
  QStringList parts;
  if (const auto& reading = readings_.at_pointer(); reading && readings_.pointer()) {
    const Spot& spot = reading->spot;
    const int decimals = std::clamp(static_cast<int>(3.5 - std::log10(workspace_.view().duration_s())), 3, 6);
    parts << (spot.seconds < 120 ? signed_number(spot.seconds, decimals) + " s"
                                 : QString::fromStdString(format_minutes(spot.seconds, decimals)))
          << signed_number(spot.hz, 1) + " Hz"
          << signed_number(reading->probe->level_at(spot.hz), 1) + ' ' + unit_label(spot.analysis.unit);
  }
  if (const auto& measured = readings_.of_selection()) {
    parts << tr("Selection: %1 × %2, peak %3")
                 .arg(QString::fromStdString(format_duration(measured->box.duration_s())),
                      QString::fromStdString(format_bandwidth(measured->box.high_hz - measured->box.low_hz)),
                      peak_text(measured->peak, workspace_.appearance().a4_hz));
  }
  readout_->setText(parts.join("      "));
}

void StatusBar::show_path() {
  if (canvas_.pictures().empty()) return path_->clear();
  const StageTimes times = canvas_.times();
  path_->setText(tr("%1 (%2)  ·  %L3 frames in %4 ms")
                     .arg(canvas_.path(), QString::fromStdString(canvas_.pictures().front().backend->description()))
                     .arg(times.frames)
                     .arg(signed_number(times.total_ms(), 1)));
  path_->setToolTip(canvas_.path_reason());
}

}  // namespace hopscope
