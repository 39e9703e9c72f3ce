#include "ui/features/analysis/controls_panel.hpp"

#include "engine/base/limits.hpp"
#include "engine/dsp/format.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/settings/option_table.hpp"
#include "ui/features/analysis/range_fields.hpp"
#include "ui/features/analysis/size_curve.hpp"
#include "ui/figure/palette.hpp"

namespace hopscope {
namespace {

// The sliders stop at powers of two: of the size, and of the hop over the size.
constexpr int smallest_size_stop = 4;
constexpr int largest_size_stop = 16;
constexpr int coarsest_hop_stop = 1;
constexpr int finest_hop_stop = -6;

/// In the list of ways to compare, after those of Comparison.
constexpr int own_ranges_entry = 3;

QSlider* slider(const QString& name, const QString& tip, int low, int high) {
  auto* widget = described(new QSlider(Qt::Horizontal), name, tip);
  widget->setRange(low, high);
  widget->setPageStep(1);
  return widget;
}

QString title_of(const char* option) { return find_option(option)->title; }
QString tip_of(const char* option) { return find_option(option)->tip; }

/// With the option's own choices, in the order of its enum.
QComboBox* option_box(const char* option) {
  const auto choices = find_option(option)->choices;
  return choice_box(title_of(option), tip_of(option), QStringList(choices.begin(), choices.end()));
}

QString method_tip() {
  QStringList lines;
  for (std::size_t index = 0; index < EnumNames<Method>::names.size(); ++index) {
    const auto method = static_cast<Method>(index);
    lines << QString("%1 %2").arg(name_of(method), method_info(method).purpose);
  }
  return lines.join('\n');
}

/// The method's own number, where it has one, or else the window's.
double& parameter_in(Analysis& analysis) {
  return method_info(analysis.method).parameter ? analysis.nw : analysis.window.parameter;
}

void show_stop(QSlider* widget, double ratio) {
  const QSignalBlocker blocker(widget);
  if (!widget->isSliderDown()) widget->setValue(qRound(std::log2(ratio)));
}

}  // namespace

ControlsPanel::ControlsPanel(AnalysisModels& models) : models_(models), form_(form_on(this)) {
  form_->addRow(analysis_heading_ = heading(tr("Analysis")));
  add_comparison_row();
  add_window_rows();
  add_size_rows();
  add_hop_rows();
  form_->addRow(heading(tr("View")));
  add_view_rows();
  form_->addRow(heading(tr("Colour")));
  add_colour_rows();
  connect(&models.pictures, &PictureModel::laid_out, this, &ControlsPanel::refresh);
  models.workspace.on_change(Aspect::refusal, this, [this] { refresh(); });
  connect(&models.pictures, &PictureModel::pictures_changed, this, &ControlsPanel::refresh_colours);
  refresh();
}

void ControlsPanel::bind(QComboBox* box, const std::function<void(Analysis&, int)>& change) {
  connect(box, &QComboBox::activated, this, [this, change](int index) {
    models_.workspace.change([&](ViewState& state) { change(state.side().analysis, index); });
  });
}

void ControlsPanel::add_comparison_row() {
  comparison_ =
      choice_box(tr("Comparison"),
                 tr("How A and B are shown (C, X, D). With own ranges (R), each has its time, frequency and dB range"),
                 {tr("side by side"), tr("one at a time"), tr("difference, B − A"), tr("own ranges")});
  form_->addRow(tr("Compare"), comparison_);
  connect(comparison_, &QComboBox::activated, this, [this](int index) {
    models_.workspace.change([index](ViewState& state) {
      set_own_ranges(state, index == own_ranges_entry);
      if (index != own_ranges_entry) show_sides(state, static_cast<Comparison>(index + 1));
    });
  });
}

void ControlsPanel::add_window_rows() {
  form_->addRow(title_of("method"), method_ = option_box("method"));
  method_->setToolTip(method_tip());
  form_->addRow(title_of("window"), window_ = option_box("window"));
  form_->addRow(tr("Beta"), parameter_ = number_box(tr("Window parameter"),
                                                    tr("The number that shapes this window or method"), 0, 1, 2, ""));
  bind(method_, [](Analysis& analysis, int index) { analysis.method = static_cast<Method>(index); });
  bind(window_, [](Analysis& analysis, int index) {
    analysis.window = analysis.window.with_type(static_cast<WindowType>(index));
  });
  connect(parameter_, &QDoubleSpinBox::valueChanged, this, [this](double value) {
    models_.workspace.change([&](ViewState& state) { parameter_in(state.side().analysis) = value; });
  });
}

void ControlsPanel::add_size_rows() {
  size_slider_ = slider(tr("Size slider"), tr("Longer windows resolve frequency, shorter ones time (] and [)"),
                        smallest_size_stop, largest_size_stop);
  size_ = number_box(tr("Size in samples"), tip_of("size"), limits::min_size, limits::max_size, 0, "");
  size_ms_ = number_box(tr("Size in milliseconds"), tr("Window length in time"), 0.001, 1e9, 2, " ms");
  form_->addRow(title_of("size"), side_by_side({size_, size_ms_}));
  form_->addRow(new SizeCurve(models_.sharpness, *size_slider_));
  form_->addRow(size_slider_);
  connect(size_slider_, &QSlider::valueChanged, this,
          [this](int stop) { models_.workspace.change(set_size, 1 << stop); });
  connect(size_, &QDoubleSpinBox::valueChanged, this,
          [this](double samples) { models_.workspace.change(set_size, qRound(samples)); });
  connect(size_ms_, &QDoubleSpinBox::valueChanged, this, [this](double ms) {
    models_.workspace.change(set_size,
                             qRound(std::min<double>(ms * models_.state().rate_hz() / 1000, limits::max_size)));
  });
}

void ControlsPanel::add_hop_rows() {
  hop_slider_ =
      slider(tr("Hop slider"), tr("To the left, frames overlap more (, and .)"), finest_hop_stop, coarsest_hop_stop);
  hop_ = number_box(tr("Hop in samples"), tip_of("hop"), 1, limits::max_hop, 0, "");
  hop_ms_ = number_box(tr("Hop in milliseconds"), tr("Time from one frame to the next"), 0.001, 1e9, 2, " ms");
  overlap_ = number_box(title_of("overlap"), tip_of("overlap"), 0, 100, 2, " %");
  auto_hop_ =
      described(new QCheckBox(tr("Auto")), tr("Automatic hop"), tr("A quarter of the size, and finer when zoomed in"));
  padding_ = choice_box(title_of("fft-size"), tip_of("fft-size"), {tr("none"), "2 ×", "4 ×", "8 ×"});
  form_->addRow(title_of("hop"), side_by_side({hop_, hop_ms_}));
  form_->addRow(hop_slider_);
  form_->addRow(title_of("overlap"), side_by_side({overlap_, auto_hop_}));
  form_->addRow(title_of("fft-size"), padding_);
  form_->addRow(resolution_ = note_label());
  resolution_->setWordWrap(false);
  resolution_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  resolution_->setToolTip(
      tr("The width of a tone's line (its noise bandwidth), the length of one window, and the spacing of the bins"));
  const auto use_hop = [this](double samples, bool keeps_overlap) {
    models_.workspace.change(set_hop, std::max<std::int64_t>(1, std::llround(samples)), keeps_overlap);
  };
  const auto size = [this] { return models_.state().side().analysis.size; };
  connect(hop_slider_, &QSlider::valueChanged, this, [=](int stop) { use_hop(std::ldexp(size(), stop), true); });
  connect(overlap_, &QDoubleSpinBox::valueChanged, this,
          [=](double percent) { use_hop(size() * (1 - percent / 100), true); });
  connect(hop_, &QDoubleSpinBox::valueChanged, this, [=](double samples) { use_hop(samples, false); });
  connect(hop_ms_, &QDoubleSpinBox::valueChanged, this,
          [this, use_hop](double ms) { use_hop(ms * models_.state().rate_hz() / 1000, false); });
  connect(auto_hop_, &QCheckBox::clicked, this, [this](bool on) {
    models_.workspace.change(set_hop, on ? Analysis::auto_hop : std::llround(hop_->value()), true);
  });
  bind(padding_, [](Analysis& analysis, int index) { analysis.padded_size = index == 0 ? 0 : analysis.size << index; });
}

void ControlsPanel::add_view_rows() {
  add_range_fields(*form_, models_);
  form_->addRow(title_of("scale"), scale_ = option_box("scale"));
  form_->addRow(title_of("channel"), channel_ = choice_box(title_of("channel"), tip_of("channel"), {}));
  pool_ = option_box("pool");
  unit_ = choice_box(title_of("unit"), tip_of("unit"), {"dBFS", "PSD"});
  form_->addRow(tr("Levels"), side_by_side({pool_, unit_}));
  smooth_ = described(new QCheckBox(title_of("interpolate")), title_of("interpolate"), tip_of("interpolate"));
  form_->addRow(QString(), smooth_);
  connect(smooth_, &QCheckBox::clicked, this, [this](bool on) { models_.workspace.change(set_smooth, on); });

  connect(scale_, &QComboBox::activated, this, [this](int index) {
    models_.workspace.change([&](ViewState& state) { state.view.scale = static_cast<Scale>(index); });
  });
  connect(channel_, &QComboBox::textActivated, this, [this](const QString& text) {
    models_.workspace.change(set_channel, ChannelChoice::parse(text.toStdString()));
  });
  bind(pool_, [](Analysis& analysis, int index) { analysis.pool = static_cast<Pool>(index); });
  bind(unit_, [](Analysis& analysis, int index) { analysis.unit = static_cast<Unit>(index); });
}

void ControlsPanel::add_colour_rows() {
  colormap_ = option_box("colormap");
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
  subtract_ = described(new QCheckBox(title_of("subtract-background")), title_of("subtract-background"),
                        tip_of("subtract-background"));
  form_->addRow(tr("Map"), colormap_);
  form_->addRow(title_of("db"), side_by_side({low_db_, high_db_}));
  form_->addRow(QString(), auto_db_);
  tilt_ = number_box(title_of("tilt"), tip_of("tilt"), -Appearance::max_tilt_db, Appearance::max_tilt_db, 1,
                     tr(" dB/octave"));
  form_->addRow(title_of("tilt"), tilt_);
  connect(tilt_, &QDoubleSpinBox::valueChanged, this,
          [this](double db) { edit_look([=](Appearance& look) { look.tilt_db = db; }); });
  form_->addRow(QString(), subtract_);
  const auto set_range = [this](double low, double high) {
    edit_look([=](Appearance& look) { look.db = {low, high}; });
  };
  const auto is_centred = [this] { return models_.pictures.scene().shows_difference(); };
  connect(colormap_, &QComboBox::activated, this,
          [this](int index) { edit_look([=](Appearance& look) { look.colormap = static_cast<Colormap>(index); }); });
  connect(low_db_, &QDoubleSpinBox::valueChanged, this, [this, set_range, is_centred](double db) {
    set_range(db, std::max(is_centred() ? -db : high_db_->value(), db + 1));
  });
  connect(high_db_, &QDoubleSpinBox::valueChanged, this, [this, set_range, is_centred](double db) {
    set_range(std::min(is_centred() ? -db : low_db_->value(), db - 1), db);
  });
  connect(auto_db_, &QCheckBox::clicked, this, [this](bool on) {
    edit_look([&](Appearance& look) { look.db = on ? std::nullopt : std::optional(models_.pictures.db_range()); });
  });
  connect(subtract_, &QCheckBox::clicked, this,
          [this](bool on) { edit_look([=](Appearance& look) { look.subtract_background = on; }); });
}

void ControlsPanel::show_row(QWidget* field, bool shown) {
  if (field->isHidden() == shown || !isVisible()) form_->setRowVisible(field, shown);  // Each call lays the panel out.
}

void ControlsPanel::refresh() {
  setEnabled(models_.state().has_input());
  const bool comparing = models_.state().comparison != Comparison::off;
  analysis_heading_->setText(
      (comparing ? tr("Analysis of %1").arg(models_.state().active == 0 ? 'A' : 'B') : tr("Analysis")).toUpper());
  show_row(comparison_, comparing);
  comparison_->setCurrentIndex(models_.state().other_ranges ? own_ranges_entry
                                                            : static_cast<int>(models_.state().comparison) - 1);
  smooth_->setChecked(models_.state().appearance.interpolation != Interpolation::none);
  const Analysis& analysis = models_.state().side().analysis;
  refresh_window(analysis);
  refresh_lengths(analysis);
  refresh_channels();
  refresh_colours();
  scale_->setCurrentIndex(static_cast<int>(models_.state().view.scale));
  pool_->setCurrentIndex(static_cast<int>(analysis.pool));
  unit_->setCurrentIndex(static_cast<int>(analysis.unit));
}

void ControlsPanel::refresh_window(const Analysis& analysis) {
  const MethodInfo& method = method_info(analysis.method);
  method_->setCurrentIndex(static_cast<int>(analysis.method));
  window_->setCurrentIndex(static_cast<int>(analysis.window.type));
  window_->setEnabled(method.uses_window);
  const auto parameter = method.parameter ? method.parameter : parameter_of(analysis.window.type);
  show_row(parameter_, parameter.has_value());
  if (!parameter) return;
  static_cast<QLabel*>(form_->labelForField(parameter_))->setText(parameter->name);
  const QSignalBlocker blocker(parameter_);
  if (parameter_->minimum() != parameter->low || parameter_->maximum() != parameter->high)
    parameter_->setRange(parameter->low, parameter->high);
  show_value(parameter_, method.parameter ? analysis.nw : analysis.window.parameter);
}

void ControlsPanel::refresh_lengths(const Analysis& analysis) {
  const double rate_hz = models_.state().rate_hz();
  const auto hop = static_cast<double>(models_.pictures.shown_hop());
  show_stop(size_slider_, analysis.size);
  show_value(size_, analysis.size);
  show_value(size_ms_, 1000 * analysis.size / rate_hz);
  show_stop(hop_slider_, hop / analysis.size);
  show_value(hop_, hop);
  show_value(hop_ms_, 1000 * hop / rate_hz);
  show_value(overlap_, std::max(0.0, 100 * (1 - hop / analysis.size)));
  auto_hop_->setChecked(analysis.hop == Analysis::auto_hop);
  const double doublings = std::log2(1.0 * analysis.fft_size() / analysis.size);
  padding_->setPlaceholderText(tr("to %1").arg(analysis.fft_size()));
  padding_->setCurrentIndex(doublings == std::floor(doublings) && doublings < padding_->count() ? qRound(doublings)
                                                                                                : -1);
  const double line_hz = method_info(analysis.method).line_width_bins(analysis) * rate_hz / analysis.size;
  resolution_->setText(tr("Resolution: %1 by %2\nBins are %3 apart")
                           .arg(QString::fromStdString(format_bandwidth(line_hz)),
                                QString::fromStdString(format_duration(analysis.size / rate_hz)),
                                QString::fromStdString(format_bandwidth(rate_hz / analysis.fft_size()))));
}

void ControlsPanel::refresh_channels() {
  const int channels = models_.state().has_input() ? models_.state().side().input->recording->channels() : 1;
  if (channel_->count() != (channels > 1 ? channels + 3 : 1)) {
    channel_->clear();
    for (int number = 1; number <= channels; ++number) channel_->addItem(QString::number(number));
    if (channels > 1) channel_->addItems({"all", "mix", "side"});
  }
  const std::vector<Channel> shown = models_.state().side().channels();
  channel_->setCurrentText(shown.size() > 1 ? "all" : QString::fromStdString(to_string(shown.front())));
  show_row(channel_, channels > 1);
}

void ControlsPanel::refresh_colours() {
  const Appearance& appearance = models_.state().appearance;
  colormap_->setCurrentIndex(static_cast<int>(appearance.colormap));
  show_value(low_db_, models_.pictures.db_range().low);
  show_value(high_db_, models_.pictures.db_range().high);
  auto_db_->setChecked(!appearance.db);
  colormap_->setEnabled(!models_.pictures.scene().shows_difference());
  show_value(tilt_, appearance.tilt_db);
  subtract_->setChecked(appearance.subtract_background);
}

}  // namespace hopscope
