#include "ui/panels/panels.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

class SelectionPanel final : public Panel {
 public:
  explicit SelectionPanel(Context& context) : context_(context) {
    QFormLayout* form = form_on(this);
    for (const QString& name : {tr("Time"), tr("Duration"), tr("Frequency"), tr("Bandwidth"), tr("Peak"),
                                tr("Peak level"), tr("In-band power"), tr("Centroid")}) {
      values_.push_back(described(plain_label(), name, name));
      values_.back()->setTextInteractionFlags(Qt::TextSelectableByMouse);
      form->addRow(name, values_.back());
    }
    form->addRow(hint_);
    connect(&context.readings, &Readings::selection_measured, this, &Panel::invalidate);
    context.workspace.on_change(Aspect::appearance, this, [this] { invalidate(); });
  }

 private:
  void refresh() override {
    const auto& result = context_.readings.of_selection();
    hint_->setVisible(!result);
    hint_->setText(context_.readings.selection_problem().isEmpty() ? tr("Drag a box on the picture to measure it.")
                                                                   : context_.readings.selection_problem());
    QStringList texts(std::ssize(values_), "–");
    if (result) {
      const Box& box = result->box;
      const auto hz = [](double value) { return signed_number(value, 2) + " Hz"; };
      texts = {tr("%1 to %2 s").arg(signed_number(box.start_s, 4), signed_number(box.end_s, 4)),
               signed_number(box.duration_s(), 6) + " s",
               tr("%1 to %2 Hz").arg(signed_number(box.low_hz, 1), signed_number(box.high_hz, 1)),
               hz(box.high_hz - box.low_hz),
               pitch_text(result->peak, context_.state().appearance),
               signed_number(result->peak.dbfs, 2) + " dBFS",
               signed_number(result->band_dbfs, 2) + " dBFS",
               hz(result->centroid_hz)};
    }
    for (int index = 0; index < texts.size(); ++index) values_[index]->setText(texts[index]);
  }

  Context& context_;
  std::vector<QLabel*> values_;
  QLabel* hint_ = note_label();
};

}  // namespace

Panel* make_selection_panel(Context& context) { return new SelectionPanel(context); }

}  // namespace hopscope
