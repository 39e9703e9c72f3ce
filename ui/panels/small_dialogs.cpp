#include <QLineEdit>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "ui/panels/dialogs.hpp"
#include "ui/panels/translate.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

QString usual_values(const QString& name, int size) {
  const auto list = [&](std::initializer_list<double> factors, int least) {
    QStringList values;
    for (const double factor : factors)
      values << QString::number(std::clamp(qRound(size * factor), least, limits::max_size));
    values.removeDuplicates();
    return values.join(", ");
  };
  if (name == "size") return list({0.125, 0.5, 1, 4}, limits::min_size);
  if (name == "hop") return list({1, 0.5, 0.25, 0.125}, 1);
  if (name == "overlap") return "0%, 50%, 75%, 87.5%";
  return name == "window" ? "rectangular, hann, blackman-harris" : "";
}

}  // namespace

void add_buttons(QDialog* dialog, const QString& text, const QString& tip, const std::function<void()>& on_accept) {
  QPushButton* accept = button(text, tip, on_accept);
  static_cast<QFormLayout*>(dialog->layout())
      ->addRow(side_by_side({button(tr("Cancel"), tr("Change nothing"), [dialog] { dialog->reject(); }), accept}));
  accept->setDefault(true);
}

QDialog* make_dialog(const QString& title, QWidget* parent) {
  auto* dialog = new QDialog(parent);
  dialog->setWindowTitle(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setMinimumWidth(380);
  form_on(dialog);
  return dialog;
}

QDialog* ask_question(QWidget* parent, const QString& question, const QString& detail,
                      const std::vector<Answer>& answers) {
  QDialog* dialog = make_dialog("Hopscope", parent);
  dialog->setAccessibleName(question);
  dialog->setMinimumWidth(460);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  form->setContentsMargins(18, 16, 18, 14);
  form->setVerticalSpacing(12);

  QLabel* headline = plain_label(question);
  QFont bold = headline->font();
  bold.setBold(true);
  headline->setFont(bold);
  QLabel* explanation = plain_label(detail);
  explanation->setWordWrap(true);
  form->addRow(headline);
  form->addRow(explanation);

  // The first answer stands on the right, as in the other dialogs.
  QPushButton* cancel = button(tr("Cancel"), tr("Go back, and change nothing"), [dialog] { dialog->reject(); });
  QWidget* buttons = side_by_side({cancel});
  QPushButton* rightmost = nullptr;
  for (auto answer = answers.rbegin(); answer != answers.rend(); ++answer) {
    rightmost = button(answer->text, answer->tip, [dialog, act = answer->act] {
      dialog->accept();
      act();
    });
    static_cast<QBoxLayout*>(buttons->layout())->addWidget(rightmost, 1);
  }
  form->addRow(buttons);
  QPushButton* safest = answers.size() > 1 ? rightmost : cancel;
  safest->setDefault(true);
  safest->setFocus();
  dialog->open();
  return dialog;
}

QDialog* make_sweep_dialog(const Workspace& workspace, QWidget* parent,
                           const std::function<void(const std::vector<SweepAxis>&)>& chosen) {
  QDialog* dialog = make_dialog(tr("Sweep"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  std::vector<std::pair<QComboBox*, QLineEdit*>> rows;
  for (const QString& direction : {tr("Across"), tr("Down")}) {
    QComboBox* name = choice_box(direction, tr("The setting that varies"), {"size", "hop", "overlap", "window"});
    if (!rows.empty()) name->insertItem(0, tr("nothing"));
    name->setCurrentIndex(0);
    auto* values = described(new QLineEdit, direction + tr(" values"), tr("Its values, between commas"));
    values->setMinimumWidth(260);
    const auto suggest = [values, size = workspace.state().side().analysis.size](const QString& text) {
      values->setText(usual_values(text, size));
    };
    QObject::connect(name, &QComboBox::currentTextChanged, values, suggest);
    suggest(name->currentText());
    form->addRow(direction, side_by_side({name, values}));
    rows.emplace_back(name, values);
  }
  QLabel* note = note_label(tr("Click a cell to adopt its settings. Esc leaves the grid."));
  form->addRow(note);
  for (const auto& row : rows)
    QObject::connect(row.second, &QLineEdit::textChanged, note, [note, hint = note->text()] { show_note(note, hint); });
  add_buttons(dialog, tr("Show"), tr("Show the grid"), [=, &workspace] {
    try {
      std::vector<SweepAxis> axes;
      for (const auto& [name, values] : rows) {
        if (name->currentText() != tr("nothing"))
          axes.push_back(SweepAxis::parse((name->currentText() + '=' + values->text()).toStdString()));
      }
      Sweep::of(axes, workspace.state().side().analysis, workspace.state().rate_hz());
      dialog->accept();
      chosen(axes);
    } catch (const UsageError&) {
      show_error(note, sentence_for(std::current_exception()));
    }
  });
  return dialog;
}

QDialog* make_raw_dialog(QWidget* parent, const std::function<void(const PcmFormat&)>& chosen) {
  QDialog* dialog = make_dialog(tr("Open headerless samples"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  QComboBox* format = choice_box(tr("Sample format"),
                                 tr("s is signed, u unsigned, f float; then the bits; le and be are the byte order"),
                                 QStringList(raw_format_names().begin(), raw_format_names().end()));
  QDoubleSpinBox* rate =
      number_box(tr("Sample rate"), tr("Samples per second in each channel"), 1, limits::max_rate_hz, 0, " Hz");
  QDoubleSpinBox* channels =
      number_box(tr("Channels"), tr("How many channels are interleaved"), 1, limits::max_channels, 0, "");
  rate->setValue(48000);
  form->addRow(tr("Sample format"), format);
  form->addRow(tr("Sample rate"), rate);
  form->addRow(tr("Channels"), channels);
  add_buttons(dialog, tr("Open"), tr("Read the file this way"), [=] {
    rate->interpretText();
    channels->interpretText();
    dialog->accept();
    chosen(parse_raw_format(format->currentText().toStdString(), qRound(rate->value()), qRound(channels->value())));
  });
  return dialog;
}

}  // namespace hopscope
