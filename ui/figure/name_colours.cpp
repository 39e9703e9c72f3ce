#include "ui/figure/name_colours.hpp"

#include <array>

#include "engine/labels/prefetch.hpp"

namespace hopscope {

NameColours::NameColours(const LabelList& labels, const QColor& first) : first_(first) {
  constexpr std::size_t most_names = 2000;  // Beyond that they are serial numbers.
  const std::string* last = nullptr;
  for (std::size_t index = 0; index < labels.entries.size(); ++index) {
    prefetch_ahead(labels.entries, index);
    const std::string& name = labels.entries[index].label->text;
    if (name.empty() || (last != nullptr && name == *last)) continue;
    last = &name;
    if (ranks_.try_emplace(name, static_cast<int>(names_.size())).second) names_.push_back(name);
    if (names_.size() == most_names) break;
  }
}

std::shared_ptr<const NameColours> NameColours::shared(const LabelSnapshot& labels, const QColor& first) {
  struct Known {
    std::weak_ptr<const LabelList> labels;
    std::shared_ptr<const NameColours> colours;
  };
  constexpr std::size_t most_known = 8;
  thread_local std::vector<Known> known;
  for (const Known& one : known) {
    if (one.labels.lock() == labels && one.colours->first_ == first) return one.colours;
  }
  if (known.size() == most_known) known.erase(known.begin());
  return known.emplace_back(Known{labels, std::make_shared<const NameColours>(*labels, first)}).colours;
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
