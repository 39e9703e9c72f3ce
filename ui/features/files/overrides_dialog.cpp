#include <QLineEdit>

#include "engine/settings/notes.hpp"
#include "ui/features/files/file_feature.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

namespace {

/// A folder's start is kept as an offset, which stays true when its first file is removed or an earlier one is added.
Overrides with_start_as_offset(Overrides overrides, const Input& input) {
  const auto& stated = input.info.stated_start;
  if (!input.spec.timeline || !overrides.start || !stated || !stated->day) return overrides;
  const StartTime start = *std::exchange(overrides.start, std::nullopt);
  overrides.clock_offset_s = start.seconds_since(*stated) + overrides.clock_offset_s.value_or(0);
  if (start.utc_offset_min && !stated->utc_offset_min) overrides.utc_offset_min = start.utc_offset_min;
  return overrides;
}

}  // namespace

QDialog* make_overrides_dialog(const Input& input, QWidget* parent,
                               const std::function<void(const Overrides&)>& chosen) {
  const auto tr = [](const char* text) { return QObject::tr(text); };
  const FileInfo& info = input.info;
  const Overrides now = with_start_as_offset(input.spec.overrides.over(input.own_notes), input);
  const SettingWords words = to_words(now);

  auto* start = described(new QLineEdit(QString::fromStdString(words.at("start-time"))), tr("Start time"),
                          tr("Such as 2024-06-01 05:00:00, with a zone such as +01:00 if you like"));
  start->setPlaceholderText(info.start && !now.start
                                ? QString::fromStdString(info.start->text() + info.start->offset_text())
                                : "2024-06-01 05:00:00");
  const SettingWords inherited = to_words(input.spec.noted);
  const auto make_field = [&](const char* option, const QString& name, const QString& tip, const QString& example) {
    auto* field = described(new QLineEdit(QString::fromStdString(words.at(option))), name, tip);
    field->setPlaceholderText(inherited.at(option).empty() ? example : QString::fromStdString(inherited.at(option)));
    return field;
  };
  QLineEdit* offset =
      make_field("clock-offset", tr("Clock offset"), tr("Added to the recorder's clock: 3600, 1h or -90s"), "0");
  QLineEdit* zone =
      make_field("utc-offset", tr("Zone"), tr("For times that state none, such as +02:00"), tr("not known"));

  auto* expansion = described(new QLineEdit(QString::fromStdString(words.at("time-expansion"))), tr("Time expansion"),
                              tr("By how much a bat detector slowed the sound down; 1 for not at all"));
  expansion->setPlaceholderText(now.time_expansion ? QString() : QString::number(info.time_base.expansion));
  QLineEdit* rate = make_field("rate", tr("Sample rate"), tr("Rows per second, in place of what the file says"),
                               QString::number(info.time_base.header_rate_hz, 'g', 10));
  QStringList tracks;
  for (int number = 1; number <= info.audio_tracks; ++number) tracks << QString::number(number);
  QComboBox* track = choice_box(tr("Audio track"), tr("Which of the file's audio tracks to show"), tracks);
  track->setCurrentIndex(input.spec.overrides_in_force().audio_track.value_or(1) - 1);
  const QString hint =
      tr("Where a field is empty, the file or a folder above it decides. The rest is kept beside the recording.");
  QLabel* note = note_label(hint);

  QDialog* dialog = make_dialog(tr("Clock and time expansion"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  form->addRow(tr("Start time"), start);
  form->addRow(tr("Clock offset"), offset);
  form->addRow(tr("Zone"), zone);
  form->addRow(tr("Time expansion"), expansion);
  form->addRow(tr("Audio track"), track);
  show_row(*form, track, info.audio_tracks > 1);
  form->addRow(tr("Sample rate"), rate);
  show_row(*form, rate, input.recording->is_measured());
  form->addRow(note);
  for (const QLineEdit* field : {start, offset, zone, expansion, rate})
    QObject::connect(field, &QLineEdit::textChanged, note, [note, hint] { show_note(note, hint); });

  add_buttons(dialog, tr("Apply"), tr("Open the recording again this way"), [=] {
    SettingWords typed{{"start-time", start->text().trimmed().toStdString()},
                       {"clock-offset", offset->text().trimmed().toStdString()},
                       {"utc-offset", zone->text().trimmed().toStdString()},
                       {"time-expansion", expansion->text().trimmed().toStdString()},
                       {"rate", rate->text().trimmed().toStdString()},
                       {"audio-track", track->count() > 1 ? track->currentText().toStdString() : ""}};
    std::erase_if(typed, [](const auto& word) { return word.second.empty(); });
    try {
      const Overrides overrides = with_start_as_offset(parse_overrides(typed), input);
      dialog->accept();
      chosen(overrides);
    } catch (const UsageError&) {
      show_error(note, sentence_for(std::current_exception()));
    }
  });
  return dialog;
}

}  // namespace hopscope
