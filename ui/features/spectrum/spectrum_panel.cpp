#include "ui/features/spectrum/spectrum_panel.hpp"

#include "ui/widgets/text_size.hpp"

namespace hopscope {

SpectrumPanel::SpectrumPanel(SpectrumModels& models) : models_(models), view_(new SpectrumView(models.pictures)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  heading_ = new QBoxLayout(QBoxLayout::LeftToRight);
  heading_->setContentsMargins(margin_px, gap_px / 2, margin_px, gap_px / 2);
  heading_->setSpacing(2);
  heading_->addWidget(subject_, 1);
  heading_->addWidget(make_controls());
  layout->addLayout(heading_);
  layout->addWidget(view_, 1);

  connect(view_, &SpectrumView::band_requested, this, &SpectrumPanel::zoom);
  connect(view_, &SpectrumView::reset_requested, this, [this] {
    zoom_.reset();
    invalidate();
  });
  connect(&models.readings, &Readings::pointer_read, this, &Panel::invalidate);
  connect(&models.readings, &Readings::selection_measured, this, &Panel::invalidate);
  models.workspace.on_change(scene_aspects, this, [this] { follow_view(); });
}

QWidget* SpectrumPanel::make_controls() {
  described(subject_, tr("What the spectrum is of"),
            tr("In the plot, the wheel zooms, a drag pans, and a double click goes back to the picture's band"))
      ->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  low_db_ = number_box(tr("Spectrum's lowest level"), tr("The bottom of the plot"), -400, 399, 0, " dB");
  high_db_ = number_box(tr("Spectrum's highest level"), tr("The top of the plot"), -399, 400, 0, " dB");
  auto_db_ = described(new QCheckBox(tr("Auto")), tr("Automatic spectrum range"), tr("Follow the levels in the plot"));
  auto* holds = described(new QCheckBox(tr("Hold")), tr("Hold the spectrum"),
                          tr("Keep this curve in the plot, to compare others with"));

  const auto use_range = [this](std::optional<DbRange> range) {
    db_ = range;
    redraw();
  };
  connect(low_db_, &QDoubleSpinBox::valueChanged, this, [=, this](double db) {
    use_range(DbRange{db, std::max(high_db_->value(), db + 1)});
  });
  connect(high_db_, &QDoubleSpinBox::valueChanged, this, [=, this](double db) {
    use_range(DbRange{std::min(low_db_->value(), db - 1), db});
  });
  connect(auto_db_, &QCheckBox::clicked, this,
          [=, this](bool on) { use_range(on ? std::nullopt : std::optional(view_->plot().db_range())); });
  connect(holds, &QCheckBox::toggled, this, &SpectrumPanel::hold);

  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  for (QDoubleSpinBox* field : {low_db_, high_db_}) {
    field->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    layout->addWidget(field);
  }
  layout->addWidget(auto_db_);
  layout->addWidget(holds);
  layout->addStretch();
  layout->addWidget(button(tr("Export the spectrum…"), tr("As a figure or a table"), [this] { request_export(); }));
  return row;
}

/// In a narrow panel the subject gets a line of its own.
void SpectrumPanel::resizeEvent(QResizeEvent* event) {
  heading_->setDirection(width() < TextSize::px(720) ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
  heading_->setStretch(0, heading_->direction() == QBoxLayout::LeftToRight ? 1 : 0);
  Panel::resizeEvent(event);
}

Viewport SpectrumPanel::band() const { return zoom_.value_or(followed_); }

void SpectrumPanel::follow_view() {
  const ViewState& state = models_.state();
  const Viewport now{{0, 1, state.view.low_hz, state.view.high_hz}, state.view.scale};
  if (std::exchange(followed_, now) != now) zoom_.reset();

  const auto is_shown = [&](const SpectraRequest::Source& source) { return state.shows(source.signal.recording); };
  if (requested_ && !std::ranges::all_of(requested_->sources, is_shown)) {
    task_.cancel();
    requested_.reset();
    spectra_.reset();
    redraw();
  }

  // A growing recording changes all the time, and would never give the pause.
  if (state.side().expected_s > 0) return invalidate();
  postpone();
}

void SpectrumPanel::zoom(double from, double to) {
  const Viewport part = band().frequency_part(from, to, models_.state().limits());
  constexpr double least_share_of_rate = 1e-6;
  if (part.high_hz - part.bottom_hz() < least_share_of_rate * models_.state().rate_hz()) return;
  zoom_ = part;
  redraw();
  invalidate();
}

void SpectrumPanel::hold(bool holds) {
  held_.reset();
  if (holds && spectra_ && !spectra_->plot().curves.empty()) {
    held_ = spectra_->plot().curves.front();
    held_->name = "held";
    held_->role = SpectrumPlot::Role::held;
  }
  redraw();
}

void SpectrumPanel::request_export() {
  if (!spectra_) return;
  SpectrumPlot plot = view_->plot();
  plot.title = models_.pictures.scene().title;
  plot.caption = spectra_->request.subject();
  Q_EMIT export_requested(plot, *spectra_);
}

void SpectrumPanel::refresh() {
  if (!models_.state().has_input()) return;
  const SpectraRequest request = SpectraRequest::of(models_.state(), models_.readings, band(), width());
  const bool is_new = std::exchange(requested_, request) != request;
  if (auto at_hand = Spectra::from(request, models_.readings)) {
    task_.cancel();
    spectra_ = std::move(at_hand);
  } else if (is_new) {
    task_.run([request,
               &engine = models_.engine](const JobControl& job) { return Spectra::compute(request, job.on(engine)); },
              [this](Spectra spectra) {
                spectra_ = std::move(spectra);
                redraw();
              },
              [this](const std::exception_ptr& error) {
                spectra_.reset();
                redraw();
                subject_->setText(sentence_for(error));
              });
  }
  redraw();
}

void SpectrumPanel::redraw() {
  SpectrumPlot plot = spectra_ ? spectra_->plot() : SpectrumPlot();
  if (held_ && !plot.curves.empty() && plot.curves.front().name.empty()) plot.curves.front().name = "now";
  if (held_) plot.curves.push_back(*held_);
  plot.view = band();
  plot.db = db_;
  plot.db = plot.db_range();

  subject_->setText(spectra_ ? QString::fromStdString(spectra_->request.subject()) : QString());
  show_value(low_db_, plot.db->low);
  show_value(high_db_, plot.db->high);
  auto_db_->setChecked(!db_);
  view_->set_plot(std::move(plot));
}

}  // namespace hopscope
