#pragma once

#include <QVariant>

#include "engine/measure/figure_fields.hpp"
#include "ui/features/labels/label_feature.hpp"

namespace hopscope {

/// One column of the label table: what it is called, and how its cells are read and changed.
struct LabelColumn {
  enum class Kind { text, start, end, low, high, channel, own, file, clock, interval, verdict, measured };

  Kind kind = Kind::text;
  std::string name = {};  ///< The user's own, or that in a CSV.

  /// The label's six, the user's own, and then those of these names that are worked out.
  static std::vector<LabelColumn> all(const LabelColumns& own, const std::vector<std::string>& derived);
  /// All that can be worked out.
  static std::vector<LabelColumn> derivable();

  bool is_editable() const { return kind <= Kind::own; }
  bool is_number() const {
    return kind != Kind::text && kind != Kind::own && kind != Kind::file && kind != Kind::clock &&
           kind != Kind::verdict;
  }
  QString title(const std::shared_ptr<const Input>& input) const;
  /// A number or a text; nothing where there is none yet. It knows nothing of intervals.
  QVariant value(const LabelEntry& entry, const LabelModels& models) const;
  QString text_of(const QVariant& value) const;
  /// False, with the label spoilt, where the value does not fit there.
  bool set(Label& label, const QString& value) const;

  bool operator==(const LabelColumn&) const = default;
};

}  // namespace hopscope
