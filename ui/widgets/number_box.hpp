#pragma once

#include <QDoubleSpinBox>
#include <optional>

namespace hopscope {

/// A spin box that also takes what the command line does: another unit than its suffix, "2k", or a true minus sign.
class NumberBox final : public QDoubleSpinBox {
  Q_OBJECT
 public:
  QValidator::State validate(QString& text, int& position) const override;
  /// A number that is out of range becomes the nearest, and anything else the value that there was.
  void fixup(QString& text) const override { text = textFromValue(valueFromText(text)) + suffix(); }
  double valueFromText(const QString& text) const override;

 private:
  /// In the suffix's unit.
  std::optional<double> typed_value(QString text) const;
};

}  // namespace hopscope
