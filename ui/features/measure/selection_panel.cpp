#include "engine/measure/figure_fields.hpp"
#include "ui/features/measure/measure_feature.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr std::array shown_fields{
    "duration_s", "bandwidth_hz",  "peak_hz",         "peak_dbfs",       "band_dbfs",   "rms_db",
    "snr_db",     "duration_90_s", "bandwidth_90_hz", "freq_50_hz",      "centroid_hz", "start_hz",
    "end_hz",     "entropy_bits",  "sample_peak_db",  "clipped_samples", "thd_percent"};

class SelectionPanel final : public Panel {
 public:
  explicit SelectionPanel(MeasureModels& models) : models_(models) {
    form_->addRow(hint_);
    form_->setVerticalSpacing(gap_px / 2);
    QStringList names{tr("Time"), tr("Frequency")};
    for (const char* field : shown_fields) names << find_figure_field(field)->title;
    for (const QString& name : names) {
      values_.push_back(described(plain_label(), name, name));
      values_.back()->setTextInteractionFlags(Qt::TextSelectableByMouse);
      values_.back()->setAlignment(Qt::AlignRight);
      QLabel* const title = note_label(name);
      title->setWordWrap(false);
      form_->addRow(title, values_.back());
    }
    connect(&models.readings, &Readings::selection_measured, this, &Panel::invalidate);
    models.workspace.on_change(Aspect::appearance | Aspect::input, this, [this] { invalidate(); });
  }

 private:
  QString text_of(const FigureField& field, const SoundFigures& figures) const {
    if (field.name == std::string_view("peak_hz")) return pitch_text(figures.peak, models_.state().appearance);
    const double value = field.of(figures);
    if (std::isnan(value)) return "–";
    return signed_number(value, field.decimals() == 3 ? 2 : field.decimals()) + ' ' +
           field.unit_under(level_unit_of(figures.calibration));
  }

  void refresh() override {
    const auto& result = models_.readings.of_selection();
    show_row(*form_, hint_, !result);
    hint_->setText(models_.readings.selection_problem().isEmpty()
                       ? tr("Drag a box on the picture to measure it. Ctrl+A takes all that is in view.")
                       : models_.readings.selection_problem());
    QStringList texts(std::ssize(values_), "–");
    if (result) {
      const Box& box = result->box;
      texts = {tr("%1 to %2 s").arg(signed_number(box.start_s, 4), signed_number(box.end_s, 4)),
               tr("%1 to %2 Hz").arg(signed_number(box.low_hz, 1), signed_number(box.high_hz, 1))};
      for (const char* field : shown_fields) texts << text_of(*find_figure_field(field), *result);
    }
    for (int index = 0; index < texts.size(); ++index) {
      values_[index]->setText(texts[index]);
      show_row(*form_, values_[index], result.has_value());
    }
  }

  MeasureModels& models_;
  QFormLayout* form_ = form_on(this);
  std::vector<QLabel*> values_;
  QLabel* hint_ = note_label();
};

}  // namespace

Panel* make_selection_panel(MeasureModels& models) { return new SelectionPanel(models); }

}  // namespace hopscope
