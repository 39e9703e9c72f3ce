#include "engine/dsp/format.hpp"
#include "engine/measure/figure_fields.hpp"
#include "ui/features/measure/measure_feature.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr std::array shown_fields{
    "duration_s", "bandwidth_hz", "peak_hz",        "peak_dbfs",       "peak_amplitude", "band_dbfs",   "rms_db",
    "rms",        "snr_db",       "duration_90_s",  "bandwidth_90_hz", "freq_50_hz",     "centroid_hz", "start_hz",
    "end_hz",     "entropy_bits", "sample_peak_db", "clipped_samples", "thd_percent"};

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
    const bool is_time = field.kind == FigureField::Kind::seconds;
    const int decimals = field.decimals_for(value, models_.state().rate_hz());
    return signed_number(value, is_time ? decimals : std::max(0, decimals - 1)) + ' ' +
           QString::fromStdString(field.unit_under(figures.level_unit(), figures.amplitude_unit()));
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
      // Two digits fewer than in a table, so that both ends fit.
      const int of_seconds = decimals_of_seconds(models_.state().rate_hz()) - 2;
      const int of_hertz = decimals_of_hertz(models_.state().rate_hz()) - 2;

      texts = {tr("%1 to %2 s").arg(signed_number(box.start_s, of_seconds), signed_number(box.end_s, of_seconds)),
               tr("%1 to %2 Hz").arg(signed_number(box.low_hz, of_hertz), signed_number(box.high_hz, of_hertz))};
      for (const char* field : shown_fields) texts << text_of(*find_figure_field(field), *result);
    }
    for (int index = 0; index < texts.size(); ++index) {
      const bool is_amplitude =
          index >= 2 && find_figure_field(shown_fields.at(index - 2))->kind == FigureField::Kind::amplitude;
      values_[index]->setText(texts[index]);
      show_row(*form_, values_[index], result && !(is_amplitude && result->sample_unit.empty()));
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
