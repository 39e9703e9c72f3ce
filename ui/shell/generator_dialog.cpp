#include <QCheckBox>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/shell/input_dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr std::size_t least_sine_rows = 3;
constexpr std::size_t least_burst_rows = 2;

class GeneratorDialog final : public QDialog {
 public:
  GeneratorDialog(Workspace& workspace, QWidget* parent)
      : QDialog(parent), workspace_(workspace), before_(workspace.state()), form_(form_on(this)) {
    setWindowTitle(tr("Generate a signal"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(520);
    const bool editing = before_.has_input() && before_.side().input->spec.synth;
    const SynthSpec spec = editing ? *before_.side().input->spec.synth : SynthSpec{{{1000, -6}}};
    for (std::size_t index = 0; index < std::max(least_sine_rows, spec.sines.size()); ++index) {
      const bool on = index < spec.sines.size();
      const auto sine = on ? spec.sines[index] : SynthSpec::Sine{1000.0 + 50 * static_cast<double>(index), -12};
      const QString name = tr("Sine %1").arg(index + 1);
      sines_.push_back(add_part(name, on, {frequency(name, sine.hz), level(name, sine.dbfs)}));
    }
    const auto chirp = spec.chirp.value_or(SynthSpec::Chirp{100, spec.rate_hz * 0.4, -12});
    chirp_ = add_part(tr("Chirp"), spec.chirp.has_value(),
                      {frequency(tr("Chirp start"), chirp.from_hz), frequency(tr("Chirp end"), chirp.to_hz),
                       level(tr("Chirp"), chirp.dbfs)});
    add_bursts_and_warble(spec);
    noise_ = add_part(tr("Noise"), spec.noise_dbfs.has_value(), {level(tr("Noise"), spec.noise_dbfs.value_or(-60))});
    clicks_ =
        add_part(tr("Clicks"), spec.clicks_per_second.has_value(),
                 {live(tr("Clicks per second"), 0.01, 1e5, 2, tr(" per second"), spec.clicks_per_second.value_or(2))});
    click_pairs_ = add_part(
        tr("Click pairs"), spec.click_gap_s.has_value(),
        {live(tr("Gap within a pair of clicks"), 0.01, 1e6, 2, " ms", 1000 * spec.click_gap_s.value_or(0.004))});
    form_->addRow(tr("Sample rate"), rate_ = live(tr("Sample rate"), 100, limits::max_rate_hz, 0, " Hz", spec.rate_hz));
    form_->addRow(tr("Duration"), duration_ = live(tr("Duration"), 0.01, 86400, 2, " s", spec.duration_s));
    form_->addRow(problem_);
    QPushButton* keep = button(tr("Keep"), tr("Keep this signal and close the dialog"), [this] { accept(); });
    form_->addRow(
        side_by_side({button(tr("Cancel"), tr("Go back to what was open before"), [this] { reject(); }), keep}));
    keep->setDefault(true);

    if (!editing) workspace_.change(show_input, before_.active, open_input({.synth = spec}), std::nullopt, 0);
    shown_ = workspace_.state().side().recording();
    workspace_.on_change(Aspect::recording | Aspect::arrangement, this, [this] {
      if (isVisible() && !shown_side(workspace_.state())) accept();  // The user has gone on to something else.
    });
  }

  void reject() override {
    QDialog::reject();
    workspace_.change([this](ViewState& state) { take_back(state, before_); });
  }

 private:
  /// The side that the dialog was opened on, while that still shows its signal.
  std::optional<int> shown_side(const ViewState& state) const {
    const auto index = state.index_of(before_.side().id);
    return index && state.sides.at(*index).recording() == shown_ ? index : std::nullopt;
  }

  /// Only the generator's own doing is taken back: the dialog is not modal, so the user may have done more meanwhile.
  void take_back(ViewState& state, const ViewState& before) const {
    const auto index = shown_side(state);
    if (!index) return;
    if (!before.has_input()) return close_inputs(state);

    replace_input(state, *index, *before.side().input, 0);
    state.sides.at(*index).channel = before.side().channel;
    state.view = before.view.slid_inside(state.limits());
    state.cursor = before.cursor;
    if (!before.chosen_label()) state.selection = before.selection;
  }

  struct Part {
    QCheckBox* on = nullptr;
    std::vector<QDoubleSpinBox*> numbers;
    double operator[](std::size_t index) const { return numbers.at(index)->value(); }
  };

  QDoubleSpinBox* live(const QString& name, double low, double high, int decimals, const QString& suffix,
                       double value) {
    QDoubleSpinBox* box = number_box(name, name, low, high, decimals, suffix);
    box->setValue(value);
    box->setKeyboardTracking(true);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this] { generate(); });
    return box;
  }
  QDoubleSpinBox* frequency(const QString& name, double hz) {
    return live(tr("%1 frequency").arg(name), 0, limits::max_rate_hz, 2, " Hz", hz);
  }
  QDoubleSpinBox* level(const QString& name, double dbfs) {
    return live(tr("%1 level").arg(name), -300, 100, 2, " dBFS", dbfs);
  }

  Part add_part(const QString& name, bool on, const std::vector<QDoubleSpinBox*>& numbers) {
    auto* box = described(new QCheckBox(name), name, tr("Include this in the signal"));
    box->setChecked(on);
    QWidget* row = side_by_side({});
    for (QDoubleSpinBox* number : numbers) row->layout()->addWidget(number);
    row->setEnabled(on);
    form_->addRow(box, row);
    connect(box, &QCheckBox::toggled, this, [this, row](bool checked) {
      row->setEnabled(checked);
      generate();
    });
    return {box, numbers};
  }

  void add_bursts_and_warble(const SynthSpec& spec) {
    for (std::size_t index = 0; index < std::max(least_burst_rows, spec.bursts.size()); ++index) {
      const bool on = index < spec.bursts.size();
      const auto burst = on ? spec.bursts[index]
                            : SynthSpec::Burst{2000.0 + 50 * static_cast<double>(index), spec.duration_s / 4,
                                               spec.duration_s / 4, -12};
      const QString name = tr("Burst %1").arg(index + 1);
      bursts_.push_back(
          add_part(name, on,
                   {frequency(name, burst.hz), live(tr("%1 start").arg(name), 0, 86400, 3, " s", burst.start_s),
                    live(tr("%1 length").arg(name), 0.001, 86400, 3, " s", burst.length_s), level(name, burst.dbfs)}));
    }
    const auto warble = spec.warble.value_or(SynthSpec::Warble{spec.rate_hz / 8.0, spec.rate_hz / 48.0, 2, -12});
    warble_ = add_part(
        tr("FM"), spec.warble.has_value(),
        {frequency(tr("FM centre"), warble.hz),
         live(tr("FM deviation"), 0, limits::max_rate_hz, 2, " Hz", warble.deviation_hz),
         live(tr("FM swings per second"), 0.01, 1e5, 2, " /s", warble.per_second), level(tr("FM"), warble.dbfs)});
  }

  void generate() {
    SynthSpec spec{{}, {}, {}, {}, rate_->value(), duration_->value()};
    for (const Part& sine : sines_) {
      if (sine.on->isChecked()) spec.sines.push_back({sine[0], sine[1]});
    }
    if (chirp_.on->isChecked()) spec.chirp = {chirp_[0], chirp_[1], chirp_[2]};
    if (noise_.on->isChecked()) spec.noise_dbfs = noise_[0];
    if (clicks_.on->isChecked()) spec.clicks_per_second = clicks_[0];
    if (clicks_.on->isChecked() && click_pairs_.on->isChecked()) spec.click_gap_s = click_pairs_[0] / 1000;
    for (const Part& burst : bursts_) {
      if (burst.on->isChecked()) spec.bursts.push_back({burst[0], burst[1], burst[2], burst[3]});
    }
    if (warble_.on->isChecked()) spec.warble = {warble_[0], warble_[1], warble_[2], warble_[3]};
    try {
      if (spec.empty()) throw UsageError("Tick at least one part.");
      const Input input = open_input({.synth = spec});
      ViewState next = workspace_.state();
      const auto index = shown_side(next);
      if (!index) return;
      replace_input(next, *index, input, 0);
      shown_ = input.recording;
      workspace_.commit(std::move(next));
      problem_->clear();
    } catch (const UsageError&) {
      show_error(problem_, sentence_for(std::current_exception()));
    }
  }

  Workspace& workspace_;
  const ViewState before_;
  std::shared_ptr<const Recording> shown_;
  QFormLayout* form_;
  std::vector<Part> sines_;
  Part chirp_;
  std::vector<Part> bursts_;
  Part warble_;
  Part noise_;
  Part clicks_;
  Part click_pairs_;
  QDoubleSpinBox* rate_ = nullptr;
  QDoubleSpinBox* duration_ = nullptr;
  QLabel* problem_ = note_label();
};

}  // namespace

QDialog* make_generator_dialog(Workspace& workspace, QWidget* parent) { return new GeneratorDialog(workspace, parent); }

}  // namespace hopscope
