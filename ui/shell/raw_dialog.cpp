#include <QLineEdit>
#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "ui/shell/input_dialogs.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/translate.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

QDialog* make_raw_dialog(QWidget* parent, const std::function<void(const PcmFormat&)>& chosen) {
  QDialog* dialog = make_dialog(tr("Open headerless samples"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  QComboBox* format = choice_box(tr("Sample format"),
                                 tr("s is signed, u unsigned, f float; then the bits; le and be are the byte order"),
                                 QStringList(raw_format_names().begin(), raw_format_names().end()));
  QDoubleSpinBox* rate =
      number_box(tr("Sample rate"), tr("Samples per second in each channel"), 0.001, limits::max_rate_hz, 3, " Hz");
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
    chosen(parse_raw_format(format->currentText().toStdString(), rate->value(), qRound(channels->value())));
  });
  return dialog;
}

}  // namespace hopscope
