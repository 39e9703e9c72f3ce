#include "ui/figure/name_colours.hpp"

#include <array>

namespace hopscope {

NameColours::NameColours(const LabelList& labels, const QColor& first) : first_(first) {
  constexpr std::size_t most_names = 2000;  // Beyond that they are serial numbers.
  const std::string* last = nullptr;
  for (const LabelEntry& entry : labels.entries) {
    const std::string& name = entry.label->text;
    if (name.empty() || (last != nullptr && name == *last)) continue;
    last = &name;
    if (ranks_.try_emplace(name, static_cast<int>(names_.size())).second) names_.push_back(name);
    if (names_.size() == most_names) break;
  }
}

QColor NameColours::of(const std::string& name) const {
  const auto found = ranks_.find(name);
  if (found == ranks_.end() || found->second == 0 || first_ == Qt::white) return first_;
  // The first few stay near the hue that the palette lacks. After them come paler ones.
  constexpr std::array turns_degrees{0, 50, 265, 310, 95, 230, 150, 25};
  const std::size_t rank = found->second % (2 * turns_degrees.size());
  return QColor::fromHsv((first_.hsvHue() + turns_degrees.at(rank % turns_degrees.size())) % 360,
                         rank < turns_degrees.size() ? 140 : 65, 255);
}

}  // namespace hopscope
