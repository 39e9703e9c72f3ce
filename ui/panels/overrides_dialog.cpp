#include <QLineEdit>

#include "engine/settings/notes.hpp"
#include "ui/panels/dialogs.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {

QDialog* make_overrides_dialog(const Input& input, QWidget* parent,
                               const std::function<void(const Overrides&)>& chosen) {
  const auto tr = [](const char* text) { return QObject::tr(text); };
  const FileInfo& info = input.info;
  const Overrides& now = input.spec.overrides;
  const SettingWords words = to_words(now);

  auto* start = described(new QLineEdit(QString::fromStdString(words.at("start-time"))), tr("Start time"),
                          tr("Such as 2024-06-01 05:00:00, with a zone such as +01:00 if you like"));
  start->setPlaceholderText(info.start && !now.start
                                ? QString::fromStdString(info.start->text() + info.start->offset_text())
                                : "2024-06-01 05:00:00");
  auto* expansion = described(new QLineEdit(QString::fromStdString(words.at("time-expansion"))), tr("Time expansion"),
                              tr("By how much a bat detector slowed the sound down; 1 for not at all"));
  expansion->setPlaceholderText(now.time_expansion ? QString() : QString::number(info.time_base.expansion));
  QStringList tracks;
  for (int number = 1; number <= info.audio_tracks; ++number) tracks << QString::number(number);
  QComboBox* track = choice_box(tr("Audio track"), tr("Which of the file's audio tracks to show"), tracks);
  track->setCurrentIndex(now.audio_track.value_or(1) - 1);
  const QString hint = tr("Where a field is empty, the file decides. The rest is kept in a file beside the recording.");
  QLabel* note = note_label(hint);

  QDialog* dialog = make_dialog(tr("Time and track"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  form->addRow(tr("Start time"), start);
  form->addRow(tr("Time expansion"), expansion);
  form->addRow(tr("Audio track"), track);
  form->setRowVisible(track, info.audio_tracks > 1);
  form->addRow(note);
  for (const QLineEdit* field : {start, expansion})
    QObject::connect(field, &QLineEdit::textChanged, note, [note, hint] { show_note(note, hint); });

  add_buttons(dialog, tr("Apply"), tr("Open the recording again this way"), [=] {
    SettingWords typed{{"start-time", start->text().trimmed().toStdString()},
                       {"time-expansion", expansion->text().trimmed().toStdString()},
                       {"audio-track", track->count() > 1 ? track->currentText().toStdString() : ""}};
    std::erase_if(typed, [](const auto& word) { return word.second.empty(); });
    try {
      const Overrides overrides = parse_overrides(typed);
      dialog->accept();
      chosen(overrides);
    } catch (const UsageError&) {
      show_error(note, sentence_for(std::current_exception()));
    }
  });
  return dialog;
}

}  // namespace hopscope
