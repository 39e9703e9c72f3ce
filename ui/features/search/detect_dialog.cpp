#include "engine/dsp/format.hpp"
#include "ui/features/search/search_feature.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/translate.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

/// A selection gives the band and the length, and otherwise the view gives the band and a preset the lengths.
Detector first_guess(const ViewState& state) {
  if (!state.selection || state.selection->box.duration_s() <= 0) {
    Detector detector = Detector::usual_for(state.frequencies(), state.view.bottom_hz(), state.view.high_hz);
    const Preset* const preset = state.side().preset();
    if (preset != nullptr && preset->event_lengths_s)
      std::tie(detector.shortest_s, detector.longest_s) = *preset->event_lengths_s;
    return detector;
  }
  const Box& box = state.selection->box;
  return {.low_hz = box.low_hz,
          .high_hz = box.high_hz,
          .shortest_s = box.duration_s() / 3,
          .longest_s = 2 * box.duration_s()};
}

}  // namespace

QDialog* make_detect_dialog(SearchModels& models, QWidget* parent, const std::function<void(const Detector&)>& chosen) {
  QDialog* dialog = make_dialog(tr("Detect events"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  const Detector first = first_guess(models.state());
  const FrequencyAxis axis = models.state().frequencies();
  const double highest_hz = axis.highest_hz;
  const int time_decimals = axis.is_complex ? 7 : 4;
  const auto field = [](const QString& name, const QString& tip, double value, double highest, int decimals,
                        const char* unit) {
    QDoubleSpinBox* box = number_box(name, tip, 0, highest, decimals, unit);
    box->setValue(value);
    return box;
  };
  QDoubleSpinBox* low = field(tr("Lowest frequency of events"), tr("Of the band"), first.low_hz, highest_hz, 0, " Hz");
  QDoubleSpinBox* high =
      field(tr("Highest frequency of events"), tr("Of the band"), first.high_hz, highest_hz, 0, " Hz");
  QDoubleSpinBox* snr =
      field(tr("Above the background"), tr("How far the band's level must rise"), first.snr_db, 200, 1, " dB");
  QDoubleSpinBox* shortest = field(tr("Shortest event"), tr("Shorter ones are left out"), first.shortest_s,
                                   Detector::longest_event_s, time_decimals, " s");
  QDoubleSpinBox* longest = field(tr("Longest event"), tr("Longer ones are left out"), first.longest_s,
                                  Detector::longest_event_s, time_decimals, " s");
  QDoubleSpinBox* gap = field(tr("Join within"), tr("Parts that are nearer make one event"), 0,
                              Detector::longest_event_s, time_decimals, " s");
  gap->setSpecialValueText(tr("a fifth of the shortest"));
  snr->setMinimum(0.1);
  for (QDoubleSpinBox* box : {shortest, longest, gap}) box->setSingleStep(0.01);
  for (const auto& [box, hz] : {std::pair{low, first.low_hz}, {high, first.high_hz}}) {
    box->setMinimum(axis.lowest_hz);
    box->setValue(hz);
    box->setSingleStep(100);
    box->setMinimumWidth(box->fontMetrics().horizontalAdvance(QString("−%1 Hz  ").arg(qRound64(highest_hz))) +
                         margin_px);
  }
  QLabel* note = note_label(tr("The picture shows what these settings find."));
  note->setMinimumHeight(2 * note->fontMetrics().height());
  form->addRow(tr("Band"), side_by_side({low, high}));
  form->addRow(tr("Above the background"), snr);
  form->addRow(tr("Length"), side_by_side({shortest, longest}));
  form->addRow(tr("Join within"), gap);
  form->addRow(note);

  // Nothing where the fields do not go together, which it then says.
  const auto typed = [=, &models]() -> std::optional<Detector> {
    const Detector detector{low->value(),     high->value(),
                            snr->value(),     shortest->value(),
                            longest->value(), gap->value() > 0 ? std::optional(gap->value()) : std::nullopt};
    try {
      if (!models.state().has_input()) return std::nullopt;
      detector.plan_for(models.state().signal());
      return detector;
    } catch (const UsageError&) {
      show_error(note, sentence_for(std::current_exception()));
      return std::nullopt;
    }
  };
  const auto preview = [typed, &models] { models.search.preview(typed()); };
  for (const QDoubleSpinBox* box : {low, high, snr, shortest, longest, gap})
    QObject::connect(box, &QDoubleSpinBox::valueChanged, dialog, preview);
  models.workspace.on_change(Aspect::view, dialog, preview);
  models.workspace.on_change(Aspect::recording, dialog, [dialog] { dialog->reject(); });
  QObject::connect(&models.search, &SearchModel::changed, note, [typed, note, &models] {
    if (!typed() || !models.state().has_input()) return;
    const double longest_s = models.search.longest_preview_s();
    const QString part = models.state().view.duration_s() > longest_s
                             ? tr("the first %1 of the view").arg(QString::fromStdString(format_duration(longest_s)))
                             : tr("the view");
    const std::size_t too_short = models.search.too_short_in_preview();
    show_note(note, tr("Events marked in %1: %L2").arg(part).arg(models.search.marks().size()) +
                        (too_short > 0 ? tr("\nLeft out as too short: %L1").arg(too_short) : QString()));
  });
  QObject::connect(dialog, &QDialog::finished, dialog, [dialog, &models] {
    QObject::disconnect(&models.workspace, nullptr, dialog, nullptr);
    models.search.preview(std::nullopt);
  });
  preview();

  add_buttons(dialog, tr("Detect in all"), tr("Go through the whole recording, and review the hits"), [=] {
    const auto detector = typed();
    if (!detector) return;
    dialog->accept();
    chosen(*detector);
  });
  return dialog;
}

}  // namespace hopscope
