#include <fmt/core.h>

#include <algorithm>

#include "engine/base/limits.hpp"
#include "engine/labels/textgrid.hpp"
#include "engine/labels/tiers.hpp"

namespace hopscope {
namespace {

/// Only numbers that stand by themselves, quoted texts and <flags> are data. So one reader serves both forms.
class Tokens {
 public:
  Tokens(std::string_view text, const std::string& file_name) : text_(text), file_name_(file_name) {}

  double number(const char* what) {
    const std::string_view word = next_word(what);
    const auto value = to_number(word);
    if (!value) fail(fmt::format("{} should be a number", what));
    at_ += word.size();
    return *value + 0.0;  // Which drops the sign of -0.
  }

  std::int64_t count(const char* what, std::int64_t most) {
    const double value = number(what);
    if (value < 0 || value != std::floor(value) || value > static_cast<double>(most))
      fail(fmt::format("{} should be a whole number up to {}", what, most));
    return static_cast<std::int64_t>(value);
  }

  std::string_view flag(const char* what) {
    const std::string_view word = next_word(what);
    at_ += word.size();
    return word;
  }

  std::string text(const char* what) {
    if (!next_word(what).starts_with('"')) fail(fmt::format("{} should be in quotes", what));
    std::string value;
    for (++at_; at_ < text_.size(); ++at_) {
      if (text_[at_] == '"' && !text_.substr(++at_).starts_with('"')) return value;
      if (!text_.substr(at_).starts_with("\r\n")) value += text_[at_];
    }
    fail(fmt::format("{} has no closing quote", what));
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw FileError("read", file_name_,
                    fmt::format("on line {}, {}", 1 + std::ranges::count(text_.substr(0, at_), '\n'), cause));
  }

 private:
  /// Goes to its start.
  std::string_view next_word(const char* what) {
    constexpr std::string_view blanks = " \t\r\n=";
    while ((at_ = std::min(text_.find_first_not_of(blanks, at_), text_.size())) < text_.size()) {
      const std::string_view word = text_.substr(at_, text_.find_first_of(" \t\r\n=!", at_ + 1) - at_);
      if (std::string_view("\"<+-.0123456789").find(word.front()) != std::string_view::npos) return word;
      at_ = word.front() == '!' ? text_.find_first_of("\r\n", at_) : at_ + word.size();
    }
    fail(fmt::format("it ends before {}", what));
  }

  std::string_view text_;
  const std::string& file_name_;
  std::size_t at_ = 0;
};

/// Aligners round an interval's end and the next one's start differently. They are still one boundary.
void join_near_boundaries(std::vector<Label>& intervals) {
  constexpr double rounding_s = 1e-6;
  for (std::size_t index = 1; index < intervals.size(); ++index) {
    Label& before = intervals[index - 1];
    const double start_s = intervals[index].start_s;
    if (std::abs(before.end_s - start_s) < rounding_s && start_s > before.start_s) before.end_s = start_s;
  }
}

/// An interval without text needs a label only to keep a boundary that no other label has.
void drop_plain_gaps(std::vector<Label>& intervals) {
  std::vector<Label> kept;
  for (std::size_t index = 0; index < intervals.size(); ++index) {
    const bool is_followed_by_empty = index + 1 < intervals.size() && intervals[index + 1].text.empty();
    if (!intervals[index].text.empty() || is_followed_by_empty) kept.push_back(intervals[index]);
  }
  intervals = std::move(kept);
}

void read_tier(Tokens& tokens, LabelSet& set) {
  const std::string kind = tokens.text("a tier's class");
  if (kind != "IntervalTier" && kind != "TextTier") tokens.fail(fmt::format("'{}' is no class of tier", kind));
  Tier tier{.name = tokens.text("a tier's name"), .has_points = kind == "TextTier"};
  tier.key = free_tier_key(tier.name, set.tiers);
  tier.start_s = tokens.number("a tier's start");
  tier.end_s = tokens.number("a tier's end");

  std::vector<Label> labels;
  for (auto left = tokens.count("a tier's size", limits::max_table_labels - std::ssize(set.labels)); left > 0; --left) {
    Label& label = labels.emplace_back(Label{.start_s = tokens.number("a time"), .extra = {{tier_column, tier.key}}});
    label.end_s = tier.has_points ? label.start_s : tokens.number("an interval's end");
    if (label.end_s < label.start_s) tokens.fail("an interval ends before it starts");
    label.text = tokens.text("a text");
  }
  if (!tier.has_points) {
    join_near_boundaries(labels);
    drop_plain_gaps(labels);
  }
  std::ranges::move(labels, std::back_inserter(set.labels));
  set.tiers.push_back(std::move(tier));
}

}  // namespace

bool is_textgrid(std::string_view text) {
  const std::string_view start = trim(text.substr(0, 200));
  return start.starts_with("ooBinaryFile") || start.starts_with("\"Praat chronological TextGrid") ||
         ((start.starts_with("File type") || start.starts_with('"')) &&
          start.find("\"ooTextFile") != std::string_view::npos);
}

LabelSet parse_textgrid(std::string_view utf8, const std::string& file_name) {
  constexpr std::int64_t most_tiers = 1000;
  const bool is_binary = utf8.starts_with("ooBinaryFile");
  if (is_binary || trim(utf8).starts_with("\"Praat chronological")) {
    throw FileError(
        "read", file_name,
        fmt::format("it is a {} TextGrid; save it from Praat as a text file", is_binary ? "binary" : "chronological"));
  }

  Tokens tokens(utf8, file_name);
  tokens.text("the file type");
  if (const std::string kind = tokens.text("the object's class"); kind != "TextGrid")
    throw FileError("read", file_name, fmt::format("it holds a Praat {}, and not a TextGrid", kind));
  tokens.number("the start");
  LabelSet set{.extra_columns = {tier_column}, .duration_s = tokens.number("the end")};
  if (tokens.flag("<exists>") == "<absent>") return set;
  for (auto left = tokens.count("the number of tiers", most_tiers); left > 0; --left) read_tier(tokens, set);
  return set;
}

}  // namespace hopscope
