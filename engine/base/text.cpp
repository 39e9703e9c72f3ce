#include "engine/base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace hopscope {
namespace {

/// The letters of a choice, whichever of its common spellings it has.
std::string usual_spelling(std::string_view name) {
  using Spelling = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Spelling, 8> others{{{"hanning", "hann"},
                                            {"rect", "rectangular"},
                                            {"boxcar", "rectangular"},
                                            {"triangular", "bartlett"},
                                            {"gauss", "gaussian"},
                                            {"grey", "gray"},
                                            {"greyr", "grayr"},
                                            {"logarithmic", "log"}}};
  std::string letters = to_lower(trim(name));
  std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  const auto* const other = std::ranges::find(others, letters, &Spelling::first);
  return other == others.end() ? letters : std::string(other->second);
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string numbered_list(const std::vector<std::string>& items) {
  std::string list;
  for (std::size_t index = 0; index < items.size(); ++index)
    list += fmt::format("{}{}: {}", index > 0 ? "; " : "", index + 1, items[index]);
  return list;
}

std::optional<double> to_number(std::string_view text) {
  text = trim(text);
  if (constexpr std::string_view minus = "−"; text.starts_with(minus)) {
    text.remove_prefix(minus.size());
    if (text.find_first_of("0123456789.") != 0) return std::nullopt;
    const auto magnitude = to_number(text);
    return magnitude ? std::optional(-*magnitude) : std::nullopt;
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

double parse_number(std::string_view text, const Phrase& what, double low, double high) {
  const auto value = to_number(text);
  if (!value || *value < low || *value > high) {
    throw UsageError({what, fmt::format(" needs a number from {} to {}, not '{}'.", low, high, text)});
  }
  return *value;
}

std::int64_t parse_integer(std::string_view text, const Phrase& what, std::int64_t low, std::int64_t high) {
  const auto value = to_number(text);
  if (!value || *value < static_cast<double>(low) || *value > static_cast<double>(high) ||
      *value != std::floor(*value)) {
    throw UsageError({what, fmt::format(" needs a whole number from {} to {}, not '{}'.", low, high, text)});
  }
  return static_cast<std::int64_t>(*value);
}

std::size_t parse_choice(std::string_view text, const Phrase& what, std::span<const char* const> names) {
  const auto found = std::ranges::find(names, usual_spelling(text), usual_spelling);
  if (found == names.end()) {
    throw UsageError({what, fmt::format(" has no choice '{}'; use one of {}.", text, fmt::join(names, ", "))});
  }
  return found - names.begin();
}

}  // namespace hopscope
