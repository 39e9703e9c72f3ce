#include "ui/features/analysis/display_sections.hpp"

#include "engine/dsp/format.hpp"
#include "engine/dsp/methods.hpp"
#include "ui/features/analysis/option_controls.hpp"
#include "ui/features/analysis/range_fields.hpp"
#include "ui/figure/palette.hpp"

namespace hopscope {
namespace {

/// Calls `show` now, and whenever the settings may have changed or a change was refused.
void follow_settings(AnalysisModels& models, QWidget* section, const std::function<void()>& show) {
  QObject::connect(&models.pictures, &PictureModel::laid_out, section, show);
  models.workspace.on_change(Aspect::refusal, section, show);
  show();
}

void add_row_for_sound(QFormLayout& form, AnalysisModels& models, const char* option, QWidget* field) {
  add_row(form, title_of_option(option), field);
  follow_settings(models, field, [&form, &models, field] { show_row(form, field, !models.state().shows_iq()); });
}

/// A list of an option's choices, for the enum that `field` picks out of a state, const or not.
template <class Field>
QComboBox* bound_box(AnalysisModels& models, const char* option, Field field) {
  QComboBox* const box = option_box(option);
  QObject::connect(box, &QComboBox::activated, box, [&models, field](int index) {
    models.workspace.change(
        [&](ViewState& state) { field(state) = static_cast<std::remove_reference_t<decltype(field(state))>>(index); });
  });
  follow_settings(models, box,
                  [&models, box, field] { box->setCurrentIndex(static_cast<int>(field(models.state()))); });
  return box;
}

void edit_look(AnalysisModels& models, const std::function<void(Appearance&)>& edit) {
  models.workspace.change(edit_appearance, edit);
}

QString method_tip() {
  QStringList lines;
  for (std::size_t index = 0; index < EnumNames<Method>::names.size(); ++index) {
    const auto method = static_cast<Method>(index);
    lines << QString("%1 %2").arg(title_of_choice(name_of(method)), method_info(method).purpose);
  }
  return lines.join('\n');
}

QString resolution_text(const ViewState& state) {
  const Analysis& analysis = state.side().analysis;
  const double rate_hz = state.rate_hz();
  const double line_hz = method_info(analysis.method).line_width_bins(analysis) * rate_hz / analysis.size;
  return tr("%1 by %2\nBins are %3 apart")
      .arg(QString::fromStdString(format_bandwidth(line_hz)),
           QString::fromStdString(format_duration(analysis.size / rate_hz)),
           QString::fromStdString(format_bandwidth(rate_hz / analysis.fft_size())));
}

QComboBox* colour_map_box(AnalysisModels& models) {
  QComboBox* const box = bound_box(
      models, "colormap", [](auto& state) -> auto& { return state.appearance.colormap; });
  box->setIconSize({44, 10});
  for (int index = 0; index < box->count(); ++index) {
    const QImage colours(reinterpret_cast<const uchar*>(palette_of(static_cast<Colormap>(index)).data()), 256, 1,
                         QImage::Format_RGB32);
    box->setItemIcon(index, QPixmap::fromImage(colours.scaled(88, 20)));
  }
  follow_settings(models, box, [&models, box] {
    const Scene& scene = models.pictures.scene();
    box->setEnabled(!scene.shows_difference() && !is_tint(scene.hue()));
  });
  return box;
}

void add_contrast_rows(QFormLayout& form, AnalysisModels& models) {
  QDoubleSpinBox* const low = number_box(tr("Lowest level"), tr("The level of the first colour"), -400, 399, 0, " dB");
  QDoubleSpinBox* const high = number_box(tr("Highest level"), tr("The level of the last colour"), -399, 400, 0, " dB");
  auto* const automatic =
      described(new QCheckBox(tr("Automatic contrast")), tr("Automatic contrast"), tr("Follow the levels in view"));
  add_row(form, title_of_option("db"), side_by_side({low, high}));
  add_row(form, {}, automatic);

  const auto set_range = [&models](double low_db, double high_db) {
    edit_look(models, [=](Appearance& look) { look.db = {low_db, high_db}; });
  };
  const auto is_centred = [&models] { return models.pictures.scene().shows_difference(); };
  QObject::connect(low, &QDoubleSpinBox::valueChanged, low,
                   [=](double db) { set_range(db, std::max(is_centred() ? -db : high->value(), db + 1)); });
  QObject::connect(high, &QDoubleSpinBox::valueChanged, high,
                   [=](double db) { set_range(std::min(is_centred() ? -db : low->value(), db - 1), db); });
  QObject::connect(automatic, &QCheckBox::clicked, automatic, [&models](bool on) {
    edit_look(models,
              [&](Appearance& look) { look.db = on ? std::nullopt : std::optional(models.pictures.db_range()); });
  });

  const auto show = [=, &models] {
    show_value(low, models.pictures.db_range().low);
    show_value(high, models.pictures.db_range().high);
    automatic->setChecked(!models.state().appearance.db);
  };
  QObject::connect(&models.pictures, &PictureModel::pictures_changed, low, show);
  follow_settings(models, low, show);
}

QDoubleSpinBox* overlap_box(AnalysisModels& models) {
  QDoubleSpinBox* const box = number_box(title_of_option("overlap"), tip_of_option("overlap"), 0, 100, 2, " %");
  const auto size = [&models] { return static_cast<double>(models.state().side().analysis.size); };
  QObject::connect(box, &QDoubleSpinBox::valueChanged, box, [&models, size](double percent) {
    models.workspace.change(set_hop, std::max<std::int64_t>(1, std::llround(size() * (1 - percent / 100))), true);
  });
  follow_settings(models, box, [&models, box, size] {
    show_value(box, std::max(0.0, 100 * (1 - static_cast<double>(models.pictures.shown_hop()) / size())));
  });
  return box;
}

QComboBox* padding_box(AnalysisModels& models) {
  QComboBox* const box =
      choice_box(title_of_option("fft-size"), tip_of_option("fft-size"), {tr("None"), "2 ×", "4 ×", "8 ×"});
  QObject::connect(box, &QComboBox::activated, box, [&models](int doublings) {
    models.workspace.change([doublings](ViewState& state) {
      Analysis& analysis = state.side().analysis;
      analysis.padded_size = doublings == 0 ? 0 : analysis.size << doublings;
    });
  });
  follow_settings(models, box, [&models, box] {
    const Analysis& analysis = models.state().side().analysis;
    const double doublings = std::log2(1.0 * analysis.fft_size() / analysis.size);
    box->setPlaceholderText(tr("to %1").arg(analysis.fft_size()));
    box->setCurrentIndex(doublings == std::floor(doublings) && doublings < box->count() ? qRound(doublings) : -1);
  });
  return box;
}

}  // namespace

QWidget* make_picture_section(AnalysisModels& models) {
  auto* const section = new QWidget;
  QFormLayout& form = *form_on(section);
  QComboBox* const method = bound_box(
      models, "method", [](auto& state) -> auto& { return state.side().analysis.method; });
  method->setToolTip(method_tip());
  add_row(form, title_of_option("method"), method);
  add_row_for_sound(form, models, "scale",
                    bound_box(
                        models, "scale", [](auto& state) -> auto& { return state.view.scale; }));
  add_range_fields(form, models);

  QLabel* const resolution = described(
      plain_label(), tr("Resolution"),
      tr("The width of a tone's line (its noise bandwidth), the length of one window, and the spacing of the bins"));
  resolution->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  add_row(form, tr("Resolution"), resolution);
  follow_settings(models, section, [&models, resolution] { resolution->setText(resolution_text(models.state())); });
  return section;
}

QWidget* make_colour_section(AnalysisModels& models) {
  auto* const section = new QWidget;
  QFormLayout& form = *form_on(section);
  QComboBox* const hue = bound_box(
      models, "color-by", [](auto& state) -> auto& { return state.appearance.hue; });

  add_row(form, title_of_option("color-by"), hue);
  add_row(form, tr("Map"), colour_map_box(models));
  add_contrast_rows(form, models);

  QCheckBox* const subtracts = option_switch("subtract-background");
  add_row(form, {}, subtracts);
  QObject::connect(subtracts, &QCheckBox::clicked, section, [&models](bool on) {
    edit_look(models, [on](Appearance& look) { look.subtract_background = on; });
  });
  follow_settings(models, section,
                  [&models, subtracts] { subtracts->setChecked(models.state().appearance.subtract_background); });
  return section;
}

QWidget* make_more_section(AnalysisModels& models) {
  auto* const section = new QWidget;
  QFormLayout& form = *form_on(section);
  add_row(form, title_of_option("overlap"), overlap_box(models));
  add_row(form, title_of_option("fft-size"), padding_box(models));
  add_row(form, title_of_option("pool"),
          bound_box(
              models, "pool", [](auto& state) -> auto& { return state.side().analysis.pool; }));
  add_row(form, title_of_option("unit"),
          bound_box(
              models, "unit", [](auto& state) -> auto& { return state.side().analysis.unit; }));

  QDoubleSpinBox* const tilt = number_box(title_of_option("tilt"), tip_of_option("tilt"), -Appearance::max_tilt_db,
                                          Appearance::max_tilt_db, 1, tr(" dB/octave"));
  QCheckBox* const smooth = option_switch("interpolate");
  add_row_for_sound(form, models, "tilt", tilt);
  add_row(form, {}, smooth);
  QObject::connect(tilt, &QDoubleSpinBox::valueChanged, section,
                   [&models](double db) { edit_look(models, [db](Appearance& look) { look.tilt_db = db; }); });
  QObject::connect(smooth, &QCheckBox::clicked, section,
                   [&models](bool on) { models.workspace.change(set_smooth, on); });
  follow_settings(models, section, [&models, tilt, smooth] {
    show_value(tilt, models.state().appearance.tilt_db);
    smooth->setChecked(models.state().appearance.interpolation != Interpolation::none);
  });
  return section;
}

}  // namespace hopscope
