#include "ui/panels/controls_panel.hpp"

#include "engine/base/limits.hpp"
#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {

// The sliders stop at powers of two: of the size, and of the size over the hop.
constexpr int smallest_size_stop = 4;
constexpr int largest_size_stop = 16;
constexpr int coarsest_hop_stop = -1;
constexpr int finest_hop_stop = 6;

QSlider* slider(const QString& name, const QString& tip, int low, int high) {
  auto* widget = described(new QSlider(Qt::Horizontal), name, tip);
  widget->setRange(low, high);
  widget->setPageStep(1);
  return widget;
}

void show_stop(QSlider* widget, double ratio) {
  const QSignalBlocker blocker(widget);
  if (!widget->isSliderDown()) widget->setValue(qRound(std::log2(ratio)));
}

}  // namespace

ControlsPanel::ControlsPanel(Workspace& workspace, Canvas& canvas)
    : workspace_(workspace), canvas_(canvas), form_(form_on(this)) {
  form_->addRow(analysis_heading_ = heading(tr("Analysis")));
  add_window_rows();
  add_size_rows();
  add_hop_rows();
  form_->addRow(heading(tr("View")));
  add_view_rows();
  form_->addRow(heading(tr("Colour")));
  add_colour_rows();
  connect(&canvas, &Canvas::laid_out, this, &ControlsPanel::refresh);
  connect(&canvas, &Canvas::pictures_arrived, this, &ControlsPanel::refresh_colours);
  refresh();
}

void ControlsPanel::bind(QComboBox* box, const std::function<void(Analysis&, int)>& change) {
  connect(box, &QComboBox::activated, this, [this, change](int index) {
    Analysis analysis = workspace_.side().analysis;
    change(analysis, index);
    workspace_.set_analysis(analysis);
  });
}

void ControlsPanel::add_window_rows() {
  form_->addRow(
      tr("Method"),
      method_ = enum_box<Method>(
          tr("Method"),
          tr("reassigned sharpens lines, multitaper steadies noise, multires fits the window to each octave")));
  form_->addRow(tr("Window"),
                window_ = enum_box<WindowType>(
                    tr("Window"), tr("The taper: a narrow main lobe against low side lobes (W, Shift+W)")));
  form_->addRow(tr("Beta"), parameter_ = number_box(tr("Window parameter"),
                                                    tr("The number that shapes this window or method"), 0, 1, 2, ""));
  bind(method_, [](Analysis& analysis, int index) { analysis.method = static_cast<Method>(index); });
  bind(window_, [](Analysis& analysis, int index) {
    analysis.window = analysis.window.with_type(static_cast<WindowType>(index));
  });
  connect(parameter_, &QDoubleSpinBox::valueChanged, this, [this](double value) {
    Analysis analysis = workspace_.side().analysis;
    (analysis.method == Method::multitaper ? analysis.nw : analysis.window.parameter) = value;
    workspace_.set_analysis(analysis);
  });
}

void ControlsPanel::add_size_rows() {
  size_slider_ = slider(tr("Size slider"), tr("Longer windows resolve frequency, shorter ones time (] and [)"),
                        smallest_size_stop, largest_size_stop);
  size_ = number_box(tr("Size in samples"), tr("Window length in samples; any number will do"), limits::min_size,
                     limits::max_size, 0, "");
  size_ms_ = number_box(tr("Size in milliseconds"), tr("Window length in time"), 0.001, 1e9, 2, " ms");
  form_->addRow(tr("Size"), side_by_side({size_, size_ms_}));
  form_->addRow(size_slider_);
  connect(size_slider_, &QSlider::valueChanged, this, [this](int stop) { workspace_.set_size(1 << stop); });
  connect(size_, &QDoubleSpinBox::valueChanged, this, [this](double samples) { workspace_.set_size(qRound(samples)); });
  connect(size_ms_, &QDoubleSpinBox::valueChanged, this, [this](double ms) {
    workspace_.set_size(qRound(std::min<double>(ms * workspace_.rate_hz() / 1000, limits::max_size)));
  });
}

void ControlsPanel::add_hop_rows() {
  hop_slider_ =
      slider(tr("Hop slider"), tr("To the right, frames overlap more (, and .)"), coarsest_hop_stop, finest_hop_stop);
  hop_ = number_box(tr("Hop in samples"),
                    tr("Samples from one frame to the next. Typed here, it stays when the size changes"), 1,
                    limits::max_hop, 0, "");
  hop_ms_ = number_box(tr("Hop in milliseconds"), tr("Time from one frame to the next"), 0.001, 1e9, 2, " ms");
  overlap_ = number_box(tr("Overlap"), tr("Set here or by the slider, the overlap stays when the size changes"), -9999,
                        100, 2, " %");
  auto_hop_ =
      described(new QCheckBox(tr("Auto")), tr("Automatic hop"), tr("A quarter of the size, and finer when zoomed in"));
  padding_ = choice_box(tr("Padding"), tr("Zero padding draws the spectrum more finely, but resolves no more"),
                        {tr("none"), "2 ×", "4 ×", "8 ×"});
  form_->addRow(tr("Hop"), side_by_side({hop_, hop_ms_}));
  form_->addRow(hop_slider_);
  form_->addRow(tr("Overlap"), side_by_side({overlap_, auto_hop_}));
  form_->addRow(tr("Padding"), padding_);
  form_->addRow(resolution_ = note_label());
  resolution_->setWordWrap(false);
  resolution_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  resolution_->setToolTip(tr("The spacing of independent bins, and the length of one window"));
  const auto set_hop = [this](double samples, bool keeps_overlap) {
    workspace_.set_hop(std::max<std::int64_t>(1, std::llround(samples)), keeps_overlap);
  };
  const auto size = [this] { return workspace_.side().analysis.size; };
  connect(hop_slider_, &QSlider::valueChanged, this, [=](int stop) { set_hop(std::ldexp(size(), -stop), true); });
  connect(overlap_, &QDoubleSpinBox::valueChanged, this,
          [=](double percent) { set_hop(size() * (1 - percent / 100), true); });
  connect(hop_, &QDoubleSpinBox::valueChanged, this, [=](double samples) { set_hop(samples, false); });
  connect(hop_ms_, &QDoubleSpinBox::valueChanged, this,
          [this, set_hop](double ms) { set_hop(ms * workspace_.rate_hz() / 1000, false); });
  connect(auto_hop_, &QCheckBox::clicked, this,
          [this](bool on) { workspace_.set_hop(on ? Analysis::auto_hop : std::llround(hop_->value()), true); });
  bind(padding_, [](Analysis& analysis, int index) { analysis.padded_size = index == 0 ? 0 : analysis.size << index; });
}

void ControlsPanel::add_view_rows() {
  form_->addRow(tr("Scale"), scale_ = enum_box<Scale>(tr("Scale"), tr("How frequency is spread along the axis")));
  form_->addRow(tr("Channel"),
                channel_ = choice_box(tr("Channel"),
                                      tr("One channel, all of them stacked, their mean, or half the difference"), {}));
  pool_ = enum_box<Pool>(tr("Pooling"),
                         tr("Where frames share a pixel: max keeps every short event, mean shows steady levels"));
  unit_ = choice_box(tr("Unit"), tr("dBFS gives tones their true level; PSD gives noise its density"), {"dBFS", "PSD"});
  form_->addRow(tr("Pooling"), pool_);
  form_->addRow(tr("Unit"), unit_);
  connect(scale_, &QComboBox::activated, this, [this](int index) { workspace_.set_scale(static_cast<Scale>(index)); });
  connect(channel_, &QComboBox::textActivated, this,
          [this](const QString& text) { workspace_.set_channel(parse_channel(text.toStdString())); });
  bind(pool_, [](Analysis& analysis, int index) { analysis.pool = static_cast<Pool>(index); });
  bind(unit_, [](Analysis& analysis, int index) { analysis.unit = static_cast<Unit>(index); });
}

void ControlsPanel::add_colour_rows() {
  colormap_ = enum_box<Colormap>(tr("Colour map"), tr("The colours from quiet to loud"));
  colormap_->setIconSize({44, 10});
  for (int index = 0; index < colormap_->count(); ++index) {
    const QImage colours(reinterpret_cast<const uchar*>(palette_of(static_cast<Colormap>(index)).data()), 256, 1,
                         QImage::Format_RGB32);
    colormap_->setItemIcon(index, QPixmap::fromImage(colours.scaled(88, 20)));
  }
  low_db_ = number_box(tr("Lowest level"), tr("The level of the first colour"), -400, 399, 0, " dB");
  high_db_ = number_box(tr("Highest level"), tr("The level of the last colour"), -399, 400, 0, " dB");
  auto_db_ =
      described(new QCheckBox(tr("Automatic contrast")), tr("Automatic contrast"), tr("Follow the levels in view"));
  subtract_ = described(new QCheckBox(tr("Subtract background")), tr("Subtract background"),
                        tr("Show dB above each frequency's median in view. Measurements stay absolute"));
  form_->addRow(tr("Map"), colormap_);
  form_->addRow(tr("Range"), side_by_side({low_db_, high_db_}));
  form_->addRow(QString(), auto_db_);
  form_->addRow(QString(), subtract_);
  const auto set_range = [this](double low, double high) {
    workspace_.edit_appearance([=](Appearance& look) { look.db = {low, high}; });
  };
  connect(colormap_, &QComboBox::activated, this, [this](int index) {
    workspace_.edit_appearance([=](Appearance& look) { look.colormap = static_cast<Colormap>(index); });
  });
  connect(low_db_, &QDoubleSpinBox::valueChanged, this,
          [this, set_range](double db) { set_range(db, std::max(high_db_->value(), db + 1)); });
  connect(high_db_, &QDoubleSpinBox::valueChanged, this,
          [this, set_range](double db) { set_range(std::min(low_db_->value(), db - 1), db); });
  connect(auto_db_, &QCheckBox::clicked, this, [this](bool on) {
    workspace_.edit_appearance(
        [&](Appearance& look) { look.db = on ? std::nullopt : std::optional(canvas_.db_range()); });
  });
  connect(subtract_, &QCheckBox::clicked, this,
          [this](bool on) { workspace_.edit_appearance([=](Appearance& look) { look.subtract_background = on; }); });
}

void ControlsPanel::refresh() {
  setEnabled(workspace_.has_input());
  const bool comparing = workspace_.comparison() != Workspace::Comparison::off;
  analysis_heading_->setText(
      (comparing ? tr("Analysis of %1").arg(workspace_.active_side() == 0 ? 'A' : 'B') : tr("Analysis")).toUpper());
  const Analysis& analysis = workspace_.side().analysis;
  refresh_window(analysis);
  refresh_lengths(analysis);
  refresh_channels();
  refresh_colours();
  scale_->setCurrentIndex(static_cast<int>(workspace_.view().scale));
  pool_->setCurrentIndex(static_cast<int>(analysis.pool));
  unit_->setCurrentIndex(static_cast<int>(analysis.unit));
}

void ControlsPanel::refresh_window(const Analysis& analysis) {
  const bool multitaper = analysis.method == Method::multitaper;
  method_->setCurrentIndex(static_cast<int>(analysis.method));
  window_->setCurrentIndex(static_cast<int>(analysis.window.type));
  window_->setEnabled(!multitaper);
  const auto parameter =
      multitaper ? WindowParameter{"NW", Analysis::min_nw, Analysis::max_nw, 4} : parameter_of(analysis.window.type);
  if (parameter_->isHidden() == parameter.has_value() || !isVisible())
    form_->setRowVisible(parameter_, parameter.has_value());
  if (!parameter) return;
  static_cast<QLabel*>(form_->labelForField(parameter_))->setText(parameter->name);
  const QSignalBlocker blocker(parameter_);
  if (parameter_->minimum() != parameter->low || parameter_->maximum() != parameter->high)
    parameter_->setRange(parameter->low, parameter->high);
  show_value(parameter_, multitaper ? analysis.nw : analysis.window.parameter);
}

void ControlsPanel::refresh_lengths(const Analysis& analysis) {
  const double rate_hz = workspace_.rate_hz();
  const auto hop = static_cast<double>(canvas_.shown_hop());
  show_stop(size_slider_, analysis.size);
  show_value(size_, analysis.size);
  show_value(size_ms_, 1000 * analysis.size / rate_hz);
  show_stop(hop_slider_, analysis.size / hop);
  show_value(hop_, hop);
  show_value(hop_ms_, 1000 * hop / rate_hz);
  show_value(overlap_, 100 * (1 - hop / analysis.size));
  auto_hop_->setChecked(analysis.hop == Analysis::auto_hop);
  const double doublings = std::log2(1.0 * analysis.fft_size() / analysis.size);
  padding_->setPlaceholderText(tr("to %1").arg(analysis.fft_size()));
  padding_->setCurrentIndex(doublings == std::floor(doublings) && doublings < padding_->count() ? qRound(doublings)
                                                                                                : -1);
  resolution_->setText(tr("Resolution: %1 by %2")
                           .arg(QString::fromStdString(format_bandwidth(rate_hz / analysis.size)),
                                QString::fromStdString(format_duration(analysis.size / rate_hz))));
}

void ControlsPanel::refresh_channels() {
  const int channels = workspace_.has_input() ? workspace_.side().input->recording->channels() : 1;
  if (channel_->count() != (channels > 1 ? channels + 3 : 1)) {
    channel_->clear();
    for (int number = 1; number <= channels; ++number) channel_->addItem(QString::number(number));
    if (channels > 1) channel_->addItems({"all", "mix", "side"});
  }
  const auto lanes = workspace_.settings().lanes(channels);
  channel_->setCurrentText(lanes.size() > 1 ? "all" : QString::fromStdString(to_string(lanes.front())));
  channel_->setEnabled(channels > 1);
}

void ControlsPanel::refresh_colours() {
  const Appearance& appearance = workspace_.appearance();
  colormap_->setCurrentIndex(static_cast<int>(appearance.colormap));
  show_value(low_db_, canvas_.db_range().low);
  show_value(high_db_, canvas_.db_range().high);
  auto_db_->setChecked(!appearance.db);
  subtract_->setChecked(appearance.subtract_background);
}

}  // namespace hopscope
