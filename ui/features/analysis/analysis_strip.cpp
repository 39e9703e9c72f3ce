#include "ui/features/analysis/analysis_strip.hpp"

#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"
#include "ui/features/analysis/option_controls.hpp"
#include "ui/features/analysis/size_curve.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/theme.hpp"

namespace hopscope {
namespace {

// The sliders stop at powers of two: of the size, and of the hop over the size.
constexpr int smallest_size_stop = 4;
constexpr int largest_size_stop = 16;
constexpr int coarsest_hop_stop = 1;
constexpr int finest_hop_stop = -6;

QSlider* stop_slider(const QString& name, const QString& tip, int low, int high) {
  auto* widget = described(new QSlider(Qt::Horizontal), name, tip);
  widget->setRange(low, high);
  widget->setPageStep(1);
  widget->setFixedHeight(14);
  widget->setFocusPolicy(Qt::TabFocus);  // After a drag the arrow keys are still the picture's.
  return widget;
}

/// A slider under what tells about it.
QWidget* captioned(QWidget* caption, QSlider* slider, int most_width_px) {
  TextSize::follow(caption, [caption](const QFontMetrics& text) { caption->setFixedHeight(text.height() + 4); });
  QWidget* const both = stacked({caption, slider});
  both->setMinimumWidth(most_width_px / 3);
  both->setMaximumWidth(most_width_px);
  return both;
}

QDoubleSpinBox* with_width_for(const QString& longest_text, QDoubleSpinBox* box) {
  box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  keep_wide_enough(box, longest_text, 16);
  return box;
}

/// The method's own number, where it has one, or else the window's.
double& parameter_in(Analysis& analysis) {
  return method_info(analysis.method).parameter ? analysis.nw : analysis.window.parameter;
}

void show_stop(QSlider* widget, double ratio) {
  const QSignalBlocker blocker(widget);
  if (!widget->isSliderDown()) widget->setValue(qRound(std::log2(ratio)));
}

/// Each call of setVisible lays the strip out.
void show_if(QWidget* widget, bool is_shown) {
  if (widget->isVisibleTo(widget->parentWidget()) != is_shown) widget->setVisible(is_shown);
}

}  // namespace

AnalysisStrip::AnalysisStrip(AnalysisModels& models) : models_(models) {
  row_->setContentsMargins(0, 0, margin_px, gap_px - 1);
  row_->setSpacing(gap_px);
  QFont bold = side_->font();
  bold.setBold(true);
  side_->setFont(bold);
  side_->setIndent(margin_px);
  row_->addWidget(side_);
  add_window();
  add_size();
  add_hop();
  row_->addStretch();
  add_channels();

  connect(&models.pictures, &PictureModel::laid_out, this, &AnalysisStrip::refresh);
  models.workspace.on_change(Aspect::refusal, this, [this] { refresh(); });
  refresh();
}

void AnalysisStrip::add_name(const QString& name) {
  QLabel* const label = note_label(name);
  label->setWordWrap(false);
  label->setIndent(margin_px);
  row_->addWidget(label);
}

void AnalysisStrip::add_window() {
  add_name(title_of_option("window"));
  row_->addWidget(window_ = option_box("window"));
  window_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  window_->setFocusPolicy(Qt::TabFocus);
  parameter_ = number_box(tr("Window parameter"), tr("The number that shapes this window or method"), 0, 1, 2, "");
  row_->addWidget(with_width_for("Alpha 100.00", parameter_));

  connect(window_, &QComboBox::activated, this, [this](int index) {
    models_.workspace.change([index](ViewState& state) {
      Window& window = state.side().analysis.window;
      window = window.with_type(static_cast<WindowType>(index));
    });
  });
  connect(parameter_, &QDoubleSpinBox::valueChanged, this, [this](double value) {
    models_.workspace.change([&](ViewState& state) { parameter_in(state.side().analysis) = value; });
  });
}

void AnalysisStrip::add_size() {
  size_slider_ = stop_slider(tr("Size slider"), tr("Longer windows resolve frequency, shorter ones time (] and [)"),
                             smallest_size_stop, largest_size_stop);
  size_ = number_box(tr("Size in samples"), tip_of_option("size"), limits::min_size, limits::max_size, 0, "");
  size_ms_ = number_box(tr("Size in milliseconds"), tr("Window length in time"), 0.001, 1e9, 2, " ms");
  add_name(title_of_option("size"));
  row_->addWidget(captioned(new SizeCurve(models_.sharpness, *size_slider_), size_slider_, 360), 30);
  row_->addWidget(with_width_for("1048576", size_));
  row_->addWidget(with_width_for("1000.00 ms", size_ms_));

  connect(size_slider_, &QSlider::valueChanged, this,
          [this](int stop) { models_.workspace.change(set_size, 1 << stop); });
  connect(size_, &QDoubleSpinBox::valueChanged, this,
          [this](double samples) { models_.workspace.change(set_size, qRound(samples)); });
  connect(size_ms_, &QDoubleSpinBox::valueChanged, this, [this](double ms) {
    models_.workspace.change(set_size,
                             qRound(std::min<double>(ms * models_.state().rate_hz() / 1000, limits::max_size)));
  });
}

void AnalysisStrip::add_hop() {
  hop_slider_ = stop_slider(tr("Hop slider"), tr("To the left, frames overlap more (, and .)"), finest_hop_stop,
                            coarsest_hop_stop);
  hop_ = number_box(tr("Hop in samples"), tip_of_option("hop"), 1, limits::max_hop, 0, "");
  hop_ms_ = number_box(tr("Hop in milliseconds"), tr("Time from one frame to the next"), 0.001, 1e9, 2, " ms");
  auto_hop_ = described(new QCheckBox(tr("Auto")), tr("Automatic hop"),
                        tr("A quarter of the size, and finer when zoomed in (A)"));
  auto_hop_->setFocusPolicy(Qt::TabFocus);
  overlap_->setWordWrap(false);
  overlap_->setAlignment(Qt::AlignCenter);
  overlap_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  add_name(title_of_option("hop"));
  row_->addWidget(captioned(overlap_, hop_slider_, 240), 20);
  row_->addWidget(with_width_for("1048576", hop_));
  row_->addWidget(with_width_for("1000.00 ms", hop_ms_));
  row_->addWidget(auto_hop_);

  const auto use_hop = [this](double samples, bool keeps_overlap) {
    models_.workspace.change(set_hop, std::max<std::int64_t>(1, std::llround(samples)), keeps_overlap);
  };
  connect(hop_slider_, &QSlider::valueChanged, this,
          [this, use_hop](int stop) { use_hop(std::ldexp(models_.state().side().analysis.size, stop), true); });
  connect(hop_, &QDoubleSpinBox::valueChanged, this, [=](double samples) { use_hop(samples, false); });
  connect(hop_ms_, &QDoubleSpinBox::valueChanged, this,
          [this, use_hop](double ms) { use_hop(ms * models_.state().rate_hz() / 1000, false); });
  connect(auto_hop_, &QCheckBox::clicked, this, [this](bool on) {
    models_.workspace.change(set_hop, on ? Analysis::auto_hop : std::llround(hop_->value()), true);
  });
}

void AnalysisStrip::add_channels() {
  row_->addWidget(channel_ = choice_box(title_of_option("channel"), tip_of_option("channel"), {}));
  channel_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  channel_->setFocusPolicy(Qt::TabFocus);
  connect(channel_, &QComboBox::activated, this, [this](int index) {
    models_.workspace.change(set_channel, ChannelChoice::parse(channel_->itemData(index).toString().toStdString()));
  });
}

void AnalysisStrip::resizeEvent(QResizeEvent* /*event*/) { show_times_that_fit(); }

void AnalysisStrip::show_times_that_fit() {
  constexpr int least_width_for_times_px = 1150;
  // At other rates, lengths in milliseconds would read 0.00 or overflow their fields. The picture's heading has them.
  const double rate_hz = models_.state().has_input() ? models_.state().rate_hz() : 48000;
  const bool fit = width() >= TextSize::px(least_width_for_times_px) && rate_hz >= 50 && rate_hz <= 1e6;
  for (QWidget* const field : {size_ms_, hop_ms_}) show_if(field, fit);
}

void AnalysisStrip::refresh() {
  const ViewState& state = models_.state();
  show_if(side_, state.comparison != Comparison::off);
  if (const QString letter = QChar('A' + state.active); side_->text() != letter) {
    side_->setText(letter);
    side_->setForegroundRole(side_role(state.active));
  }
  refresh_window(state.side().analysis);
  refresh_lengths(state.side().analysis);
  refresh_channels();
}

void AnalysisStrip::refresh_window(const Analysis& analysis) {
  const MethodInfo& method = method_info(analysis.method);
  window_->setCurrentIndex(static_cast<int>(analysis.window.type));
  window_->setEnabled(method.uses_window);

  const auto parameter = method.parameter ? method.parameter : parameter_of(analysis.window.type);
  show_if(parameter_, parameter.has_value());
  if (!parameter) return;
  const QSignalBlocker blocker(parameter_);
  if (const QString prefix = QString(parameter->name) + ' '; parameter_->prefix() != prefix) {
    parameter_->setPrefix(prefix);
    parameter_->setRange(parameter->low, parameter->high);
    parameter_->setFixedWidth(fontMetrics().horizontalAdvance(prefix + "100.00") + 16);
  }
  show_value(parameter_, method.parameter ? analysis.nw : analysis.window.parameter);
}

void AnalysisStrip::refresh_lengths(const Analysis& analysis) {
  const double rate_hz = models_.state().rate_hz();
  const auto hop = static_cast<double>(models_.pictures.shown_hop());
  show_times_that_fit();
  show_stop(size_slider_, analysis.size);
  show_value(size_, analysis.size);
  show_value(size_ms_, 1000 * analysis.size / rate_hz);
  show_stop(hop_slider_, hop / analysis.size);
  show_value(hop_, hop);
  show_value(hop_ms_, 1000 * hop / rate_hz);
  auto_hop_->setChecked(analysis.hop == Analysis::auto_hop);

  const double overlap_percent = 100 * (1 - hop / analysis.size);
  overlap_->setText(overlap_percent >= 0 ? tr("%1 % overlap").arg(std::floor(overlap_percent)) : tr("misses samples"));
}

void AnalysisStrip::refresh_channels() {
  const int channels = models_.state().has_input() ? models_.state().side().recording()->channels() : 1;
  show_if(channel_, channels > 1);
  if (channels == 1) return;
  const Recording& recording = *models_.state().side().recording();
  if (std::exchange(channel_titles_, recording.titles()) != recording.titles() ||
      channel_->findData("all") != channels) {
    channel_->clear();
    for (int number = 1; number <= channels; ++number) {
      const std::string name = recording.is_measured() ? recording.titles()[number - 1].name : "";
      constexpr int widest_name_px = 120;
      const QString shown = fontMetrics().elidedText(display_text(name), Qt::ElideMiddle, TextSize::px(widest_name_px));
      channel_->addItem(name.empty() ? tr("Channel %1").arg(number) : shown, QString::number(number));
    }
    channel_->addItem(channels == 2 ? tr("Both channels") : tr("All channels"), "all");
    if (recording.has_one_unit()) {
      channel_->addItem(tr("Mix"), "mix");
      channel_->addItem(tr("Side"), "side");
    }
  }
  const std::vector<Channel> shown = models_.state().side().channels();
  channel_->setCurrentIndex(
      channel_->findData(shown.size() > 1 ? "all" : QString::fromStdString(to_string(shown.front()))));
}

}  // namespace hopscope
