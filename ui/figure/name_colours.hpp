#pragma once

#include <QColor>
#include <unordered_map>

#include "engine/labels/label_list.hpp"

namespace hopscope {

/// A colour for each name among some labels. Names get theirs in the order in which they first appear, so that no two
/// are alike, and none changes when labels are added.
class NameColours {
 public:
  /// The first name has `first`, as labels without a name do. If that is white, so are all.
  NameColours(const LabelList& labels, const QColor& first);
  /// The same, made once for all on this thread who ask, since it takes a pass over the labels.
  static std::shared_ptr<const NameColours> shared(const LabelSnapshot& labels, const QColor& first);

  QColor of(const std::string& name) const;
  /// In that order.
  const std::vector<std::string>& names() const { return names_; }

 private:
  QColor first_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, int> ranks_;
};

}  // namespace hopscope
