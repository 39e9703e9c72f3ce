#include <QCheckBox>
#include <QSlider>

#include "ui/features/tracks/track_feature.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

class TracksPanel final : public Panel {
 public:
  explicit TracksPanel(TrackModels& models) : Panel(0), models_(models), form_(form_on(this)) {
    form_->addRow(
        side_by_side({add_switch(TrackKind::pitch, tr("Pitch")), add_switch(TrackKind::formants, tr("Formants"))}));
    form_->addRow(
        side_by_side({add_switch(TrackKind::intensity, tr("Intensity")), add_switch(TrackKind::peak, tr("Peak"))}));
    form_->addRow(readings_);
    add_setting(TrackKind::pitch, &TrackSettings::pitch_low_hz, tr("Pitch from"),
                tr("The window spans three periods of this"), 10, 200'000);
    add_setting(TrackKind::pitch, &TrackSettings::pitch_high_hz, tr("Pitch to"), tr("No pitch is higher"), 20, 400'000);
    add_setting(TrackKind::formants, &TrackSettings::formant_ceiling_hz, tr("Ceiling"),
                tr("Five formants lie below it: 5000 Hz for men, 5500 Hz for women"), 2500, 10'000);
    add_setting(TrackKind::peak, &TrackSettings::peak_low_hz, tr("Peak from"), tr("Where the peak is looked for"), 10,
                200'000);
    add_setting(TrackKind::peak, &TrackSettings::peak_high_hz, tr("Peak to"), tr("Where the peak is looked for"), 20,
                400'000);

    step_ = number_box(tr("Step"), tr("Between a track's values"), 1000 * TrackSettings::least_step_s,
                       1000 * TrackSettings::longest_step_s, 3, " ms");
    connect(step_, &QDoubleSpinBox::valueChanged, this, [this](double ms) { set(&TrackSettings::step_s, ms / 1000); });
    add_row(*form_, tr("Step"), step_);

    readings_->setTextFormat(Qt::RichText);
    readings_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    models.workspace.on_change(Aspect::appearance | Aspect::recording | Aspect::refusal, this,
                               [this] { invalidate(); });
    connect(&models.tracks, &TrackModel::read, this, &Panel::invalidate);
    refresh();
  }

 private:
  static constexpr int stops_per_octave = 24;
  static constexpr double highest_setting_hz = 5e7;

  struct Control {
    TrackKind kind;
    double TrackSettings::*field;
    QDoubleSpinBox* box;
    QSlider* slider;
  };

  static int stop_of(double hz) { return qRound(stops_per_octave * std::log2(std::max(1.0, hz))); }

  QCheckBox* add_switch(TrackKind kind, const QString& name) {
    auto* box = described(new QCheckBox(name), tr("Show %1").arg(name_of(kind)), tr("Draw this track"));
    connect(box, &QCheckBox::clicked, this, [this, kind](bool on) { models_.workspace.change(show_track, kind, on); });
    return switches_.emplace_back(box);
  }

  void add_setting(TrackKind kind, double TrackSettings::*field, const QString& name, const QString& tip,
                   double slider_low_hz, double slider_high_hz) {
    const bool is_ceiling = kind == TrackKind::formants;
    QDoubleSpinBox* box = number_box(name, tip, is_ceiling ? TrackSettings::lowest_ceiling_hz : 0,
                                     is_ceiling ? TrackSettings::highest_ceiling_hz : highest_setting_hz, 0, " Hz");
    auto* slider = described(new QSlider(Qt::Horizontal), tr("%1 slider").arg(name), tip);
    slider->setRange(stop_of(slider_low_hz), stop_of(slider_high_hz));
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, field](double hz) { set(field, hz); });
    connect(slider, &QSlider::valueChanged, this,
            [this, field](int stop) { set(field, std::round(std::exp2(1.0 * stop / stops_per_octave))); });
    add_row(*form_, name, side_by_side({slider, box}));
    controls_.push_back({kind, field, box, slider});
  }

  /// One end of a range pushes the other along.
  void set(double TrackSettings::*field, double value) {
    constexpr double narrowest_ratio = 1.25;
    models_.workspace.change([&](ViewState& state) {
      TrackSettings& own = state.appearance.tracks.settings;
      own.*field = value;
      for (const auto& [low, high] : {std::pair{&TrackSettings::pitch_low_hz, &TrackSettings::pitch_high_hz},
                                      {&TrackSettings::peak_low_hz, &TrackSettings::peak_high_hz}}) {
        if (own.*low < own.*high) continue;
        if (state.shows_iq()) {
          own.*(field == low ? high : low) = TrackSettings().*(field == low ? high : low);
          continue;
        }
        if (field == low) own.*high = std::ceil(value * narrowest_ratio + 1);
        if (field == high) own.*low = std::floor(value / narrowest_ratio);
      }
    });
  }

  void refresh() override {
    const TrackLook& look = models_.state().appearance.tracks;
    const FrequencyAxis axis = models_.state().frequencies();
    for (std::size_t kind = 0; kind < switches_.size(); ++kind) {
      switches_[kind]->setChecked(look.shown[kind]);
      switches_[kind]->setVisible(!axis.is_complex || static_cast<TrackKind>(kind) == TrackKind::peak);
    }
    for (const auto& [kind, field, box, slider] : controls_) {
      const double hz = kind == TrackKind::peak ? axis.clamp(look.settings.*field) : look.settings.*field;
      const QSignalBlocker quiet(slider);
      const QSignalBlocker quiet_box(box);
      if (kind == TrackKind::peak) box->setRange(axis.lowest_hz, std::max(axis.highest_hz, highest_setting_hz));
      slider->setVisible(!axis.is_complex);  // It counts in octaves.
      slider->setValue(stop_of(hz));
      show_value(box, hz);
      show_row(*form_, box->parentWidget(), look.shows(kind));
    }
    show_value(step_, 1000 * look.settings.step_s);
    show_row(*form_, step_, look.shown.any());

    QString rows;
    for (const auto& [name, unit, stats] : models_.tracks.of_selection()) {
      const auto text = [decimals = unit == "dB" ? 1 : 0](double value) {
        return std::isnan(value) ? QString("–") : signed_number(value, decimals);
      };
      rows += QString("<tr><td>%1<td align=right>%2<td align=right>%3<td align=right>%4<td align=right>%5")
                  .arg(unit == "dB" ? unit : name, text(stats.mean), text(stats.median), text(stats.lowest),
                       text(stats.highest));
    }
    show_row(*form_, readings_, !rows.isEmpty());
    readings_->setText(tr("<table width=100%><tr><td><td align=right>mean<td align=right>median<td "
                          "align=right>least<td align=right>most%1</table>")
                           .arg(rows));
  }

  TrackModels& models_;
  QFormLayout* form_;
  std::vector<QCheckBox*> switches_;  ///< In the order of TrackKind.
  std::vector<Control> controls_;
  QDoubleSpinBox* step_ = nullptr;
  QLabel* readings_ = described(new QLabel, tr("Tracks in the selection"), tr("Of the selection, in Hz and dB"));
};

}  // namespace

Panel* make_tracks_panel(TrackModels& models) { return new TracksPanel(models); }

}  // namespace hopscope
