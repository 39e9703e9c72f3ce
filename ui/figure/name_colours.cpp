#include "ui/figure/name_colours.hpp"

#include <algorithm>
#include <array>

#include "engine/platform/per_thread.hpp"

namespace hopscope {
namespace {

constexpr std::size_t most_names = 2000;  // Beyond that they are serial numbers.

}  // namespace

NameColours::NameColours(const LabelList& labels, const QColor& first) : first_(first) {
  note_names(labels, 0, labels.entries.size());
}

NameColours::NameColours(const LabelList& labels, const LabelList& earlier_labels, const NameColours& earlier)
    : first_(earlier.first_) {
  // The lists share a head and a tail.
  const auto& now = labels.entries;
  const auto& before = earlier_labels.entries;
  const std::size_t head = std::ranges::mismatch(now, before).in1 - now.begin();
  const std::size_t longest_tail = std::min(now.size(), before.size()) - head;
  std::size_t tail = 0;
  while (tail < longest_tail && now[now.size() - 1 - tail] == before[before.size() - 1 - tail]) ++tail;

  std::size_t rank = 0;
  for (; rank < earlier.names_.size() && earlier.positions_[rank] < head; ++rank)
    note_name(earlier.names_[rank], earlier.positions_[rank]);
  note_names(labels, head, now.size() - tail);

  // A name whose first label has changed may come again anywhere in the tail, and so may one past the limit.
  const bool lost_a_first = rank < earlier.names_.size() && earlier.positions_[rank] < before.size() - tail;
  if (lost_a_first || earlier.names_.size() == most_names) {
    note_names(labels, now.size() - tail, now.size());
    return;
  }
  for (; rank < earlier.names_.size(); ++rank)
    note_name(earlier.names_[rank], earlier.positions_[rank] + now.size() - before.size());
}

void NameColours::note_name(const std::string& name, std::size_t position) {
  if (name.empty() || names_.size() == most_names) return;
  if (!ranks_.try_emplace(name, static_cast<int>(names_.size())).second) return;
  names_.push_back(name);
  positions_.push_back(position);
}

void NameColours::note_names(const LabelList& labels, std::size_t begin, std::size_t end) {
  for (std::size_t position = begin; position < end && names_.size() < most_names; ++position) {
    note_name(labels.entries[position].label->text, position);
  }
}

std::shared_ptr<const NameColours> NameColours::shared(const LabelSnapshot& labels, const QColor& first) {
  struct Known {
    std::weak_ptr<const LabelList> labels;
    std::shared_ptr<const NameColours> colours;
  };
  constexpr std::size_t most_known = 8;
  auto& known = of_this_thread([] { return std::vector<Known>(); });
  LabelSnapshot earlier_labels;
  std::shared_ptr<const NameColours> earlier;
  for (const Known& one : known) {
    const LabelSnapshot alive = one.labels.lock();
    if (!alive || one.colours->first_ != first) continue;
    if (alive == labels) return one.colours;
    earlier_labels = alive;
    earlier = one.colours;
  }
  auto colours = std::make_shared<const NameColours>(earlier ? NameColours(*labels, *earlier_labels, *earlier)
                                                             : NameColours(*labels, first));
  if (known.size() == most_known) known.erase(known.begin());
  known.push_back({labels, colours});
  return colours;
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
