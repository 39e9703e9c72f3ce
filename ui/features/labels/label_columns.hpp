#pragma once

#include <QVariant>

#include "engine/measure/measured_labels.hpp"

namespace hopscope {

/// Which columns the label table works out, and in what units.
struct ColumnChoice {
  std::vector<std::string> derived;  ///< By LabelColumn's names.
  bool in_kilohertz = false;
  bool in_milliseconds = false;  ///< For lengths and intervals. Moments stay in seconds.

  /// Those for a kind of work, by their titles. The first has no columns.
  static std::vector<std::pair<QString, ColumnChoice>> ready_sets();

  bool has(std::string_view name) const { return std::ranges::count(derived, name) > 0; }
  bool operator==(const ColumnChoice&) const = default;
};

/// One column of the label table: what it is called, and how its cells are read and changed.
struct LabelColumn {
  enum class Kind { text, start, end, low, high, channel, own, file, clock, interval, verdict, measured, tracked };
  /// What stands for a thousand of the column's own unit, or for a thousandth.
  enum class Prefix { none, kilo, milli };

  Kind kind = Kind::text;
  std::string name = {};  ///< The user's own, or that in a CSV before any prefix.
  Prefix prefix = Prefix::none;

  /// The label's six, the user's own, and then the chosen ones.
  static std::vector<LabelColumn> all(const LabelColumns& own, const ColumnChoice& choice);
  /// All that can be worked out.
  static std::vector<LabelColumn> derivable();

  bool is_editable() const { return kind <= Kind::own; }
  bool needs_measuring() const { return kind == Kind::measured || kind == Kind::tracked; }
  bool is_number() const {
    return kind != Kind::text && kind != Kind::own && kind != Kind::file && kind != Kind::clock &&
           kind != Kind::verdict;
  }
  QString title(const std::shared_ptr<const Input>& input) const;
  /// With its unit, as in "peak_khz".
  std::string csv_name() const;

  /// What is known of a label beside itself.
  struct Facts {
    const Input& input;
    const MeasuredLabel* measured = nullptr;
    double interval_s = NAN;
  };
  /// A number in the column's unit, or a text; nothing where there is none yet.
  QVariant value(const Label& label, const Facts& facts) const;
  /// Of a number on the screen.
  int decimals() const;
  QString text_of(const QVariant& value) const;
  /// False, with the label spoilt, where the value does not fit there.
  bool set(Label& label, const QString& value, bool is_of_iq) const;

  bool operator==(const LabelColumn&) const = default;

 private:
  /// From hertz or seconds to the column's unit.
  double factor() const { return prefix == Prefix::kilo ? 1e-3 : (prefix == Prefix::milli ? 1e3 : 1); }
};

}  // namespace hopscope
