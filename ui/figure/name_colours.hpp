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
  /// The same, made once for all on this thread who ask. After an edit it reads only the labels that changed.
  static std::shared_ptr<const NameColours> shared(const LabelSnapshot& labels, const QColor& first);

  QColor of(const std::string& name) const;
  /// In that order.
  const std::vector<std::string>& names() const { return names_; }

 private:
  /// For `labels`, from the colours of a list that they may share most of their labels with.
  NameColours(const LabelList& labels, const LabelList& earlier_labels, const NameColours& earlier);
  void note_name(const std::string& name, std::size_t position);
  void note_names(const LabelList& labels, std::size_t begin, std::size_t end);

  QColor first_;
  std::vector<std::string> names_;
  std::vector<std::size_t> positions_;  ///< Of the first label with each name.
  std::unordered_map<std::string, int> ranks_;
};

}  // namespace hopscope
