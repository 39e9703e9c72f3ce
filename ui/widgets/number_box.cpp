#include "ui/widgets/number_box.hpp"

#include "engine/base/quantity.hpp"

namespace hopscope {

std::optional<double> NumberBox::typed_value(QString text) const {
  if (text.endsWith(suffix())) text.chop(suffix().size());
  if (const auto plain = to_number(text.toStdString())) return plain;

  const std::string one = ("1" + suffix()).toStdString();
  if (suffix().isEmpty()) return to_quantity(text.toStdString(), Quantity::samples);
  for (const Quantity quantity : {Quantity::frequency, Quantity::time, Quantity::level}) {
    const auto unit = to_quantity(one, quantity);
    const auto value = to_quantity(text.toStdString(), quantity);
    if (unit && value) return *value / *unit;
  }
  return std::nullopt;
}

QValidator::State NumberBox::validate(QString& text, int& position) const {
  QString copy = text;
  int copy_position = position;
  if (QDoubleSpinBox::validate(copy, copy_position) == QValidator::Acceptable)
    return QDoubleSpinBox::validate(text, position);
  const auto value = typed_value(text);
  return value && *value >= minimum() && *value <= maximum() ? QValidator::Acceptable : QValidator::Intermediate;
}

double NumberBox::valueFromText(const QString& text) const {
  QString copy = text;
  int position = 0;
  if (QDoubleSpinBox::validate(copy, position) == QValidator::Acceptable) return QDoubleSpinBox::valueFromText(text);
  return std::clamp(typed_value(text).value_or(value()), minimum(), maximum());
}

}  // namespace hopscope
