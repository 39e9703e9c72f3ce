#include "ui/figure/name_colours.hpp"

#include <gtest/gtest.h>

#include <random>

namespace hopscope::test {
namespace {

std::vector<std::string> names_by_first_use(const LabelList& labels) {
  std::vector<std::string> names;
  for (const LabelEntry& entry : labels.entries) {
    const std::string& name = entry.label->text;
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

TEST(NameColours, NamesKeepTheOrderOfFirstUseThroughRandomEdits) {
  std::mt19937 random(1);
  const auto any_entry = [&] {
    const auto letter = random() % 12;
    const std::string name = letter == 0 ? "" : std::string(1, static_cast<char>('a' + letter));
    return LabelEntry{LabelId{random()}, std::make_shared<const Label>(Label{.text = name})};
  };
  LabelSnapshot earlier = std::make_shared<const LabelList>();
  for (int step = 0; step < 3000; ++step) {
    LabelList edited = *earlier;
    auto& entries = edited.entries;
    for (auto changes = 1 + random() % 2; changes > 0; --changes) {
      const auto position = static_cast<std::ptrdiff_t>(random() % (entries.size() + 1));
      const bool removes = position < std::ssize(entries) && random() % 40 < entries.size();
      if (removes) entries.erase(entries.begin() + position);
      if (!removes || random() % 3 == 0) entries.insert(entries.begin() + position, any_entry());
    }
    const auto labels = std::make_shared<const LabelList>(std::move(edited));
    ASSERT_EQ(NameColours::shared(labels, Qt::cyan)->names(), names_by_first_use(*labels)) << step;
    earlier = labels;
  }
}

}  // namespace
}  // namespace hopscope::test
