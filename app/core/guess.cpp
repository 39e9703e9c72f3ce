#include "app/core/guess.hpp"

#include <algorithm>
#include <numeric>

#include "engine/base/text.hpp"

namespace hopscope {
namespace {

/// How many letters must be added, dropped, changed or swapped with their neighbour to get from one to the other.
std::size_t slips_between(const std::string& from, const std::string& to) {
  // slips[i][j] is for the first i letters of one and the first j of the other.
  std::vector slips(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  std::iota(slips[0].begin(), slips[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    slips[i][0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t by_changing = slips[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      slips[i][j] = std::min({by_changing, slips[i - 1][j] + 1, slips[i][j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        slips[i][j] = std::min(slips[i][j], slips[i - 2][j - 2] + 1);
    }
  }
  return slips[from.size()][to.size()];
}

}  // namespace

std::string guess_for(const std::string& typed, const std::vector<std::string>& known) {
  constexpr std::size_t long_word_letters = 7;
  std::string guesses;
  for (std::size_t slips = 0; slips <= 2 && guesses.empty(); ++slips) {
    for (const std::string& word : known) {
      const bool is_plausible = slips < 2 || word.size() >= long_word_letters;
      if (is_plausible && slips_between(to_lower(typed), word) == slips)
        guesses += (guesses.empty() ? "" : " or ") + word;
    }
  }
  return guesses.empty() ? "" : " Did you mean " + guesses + '?';
}

}  // namespace hopscope
