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

QString overrides_title(const Input* input) {
  return input != nullptr && input->recording->is_complex() ? QObject::tr("Clock and tuning")
                                                            : QObject::tr("Clock and time expansion");
}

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
  QLineEdit* rate = make_field("rate", tr("Sample rate"), tr("Per second, in place of what the file says"),
                               QString::number(info.time_base.header_rate_hz, 'g', 10));
  const bool is_iq = input.recording->is_complex();
  QLineEdit* center =
      make_field("center-freq", tr("Centre frequency"), tr("What the radio was tuned to, such as 433.92M"),
                 QString::number(input.recording->frequencies().center_hz, 'f', 0));
  QComboBox* content = choice_box(tr("Two channels are"), tr("A radio stores one complex signal as two channels"),
                                  {tr("What the file says"), tr("Sound"), tr("A radio's I and Q")});
  if (now.is_iq) content->setCurrentIndex(*now.is_iq ? 2 : 1);
  QStringList tracks;
  for (int number = 1; number <= info.audio_tracks; ++number) tracks << QString::number(number);
  QComboBox* track = choice_box(tr("Audio track"), tr("Which of the file's audio tracks to show"), tracks);
  track->setCurrentIndex(input.spec.overrides_in_force().audio_track.value_or(1) - 1);
  const QString hint =
      tr("Where a field is empty, the file or a folder above it decides. The rest is kept beside the recording.");
  QLabel* note = note_label(hint);

  QDialog* dialog = make_dialog(overrides_title(&input), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  form->addRow(tr("Start time"), start);
  form->addRow(tr("Clock offset"), offset);
  form->addRow(tr("Zone"), zone);
  form->addRow(tr("Time expansion"), expansion);
  show_row(*form, expansion, !is_iq);
  form->addRow(is_iq ? tr("Recording") : tr("Audio track"), track);
  show_row(*form, track, info.audio_tracks > 1);
  form->addRow(tr("Sample rate"), rate);
  show_row(*form, rate, input.recording->is_measured() || info.takes_given_rate);
  form->addRow(tr("Two channels are"), content);
  show_row(*form, content, is_iq || input.recording->channels() % 2 == 0);
  form->addRow(tr("Centre frequency"), center);
  show_row(*form, center, is_iq);
  QObject::connect(content, &QComboBox::activated, center,
                   [=](int choice) { show_row(*form, center, choice == 2 || (choice == 0 && is_iq)); });
  form->addRow(note);
  for (const QLineEdit* field : {start, offset, zone, expansion, rate, center})
    QObject::connect(field, &QLineEdit::textChanged, note, [note, hint] { show_note(note, hint); });

  add_buttons(dialog, tr("Apply"), tr("Open the recording again this way"), [=] {
    SettingWords typed{{"start-time", start->text().trimmed().toStdString()},
                       {"clock-offset", offset->text().trimmed().toStdString()},
                       {"utc-offset", zone->text().trimmed().toStdString()},
                       {"time-expansion", expansion->text().trimmed().toStdString()},
                       {"rate", rate->text().trimmed().toStdString()},
                       {"iq", std::array{"", "false", "true"}.at(content->currentIndex())},
                       {"center-freq", center->isHidden() ? "" : center->text().trimmed().toStdString()},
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
