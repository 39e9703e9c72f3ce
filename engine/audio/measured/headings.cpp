#include "engine/audio/measured/headings.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/base/table.hpp"
#include "engine/base/text.hpp"

namespace hopscope::measured {
namespace {

std::optional<double> hertz_per(std::string_view unit) {
  const std::string lower = to_lower(unit);
  for (const auto& [prefix, factor] : {std::pair{"", 1.0}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}}) {
    for (const char* name : {"hz", "hertz", "sa/s", "s/s", "sps", "samples/s", "samples/sec", "1/s"}) {
      if (lower == std::string(prefix) + name) return unit == "mHz" ? 1e-3 : factor;
    }
  }
  return std::nullopt;
}

}  // namespace

ChannelTitle title_in(std::string_view heading) {
  heading = trim(heading);
  constexpr std::string_view wide_opening = "（";
  constexpr std::string_view wide_closing = "）";
  if (const auto at = heading.rfind(wide_opening); at != std::string_view::npos && heading.ends_with(wide_closing)) {
    const std::string_view unit =
        heading.substr(0, heading.size() - wide_closing.size()).substr(at + wide_opening.size());
    return {std::string(trim(heading.substr(0, at))), std::string(trim(unit))};
  }
  if (heading.ends_with(')') || heading.ends_with(']')) {
    int depth = 0;
    for (std::size_t at = heading.size(); at-- > 0;) {
      depth += heading[at] == ')' || heading[at] == ']' ? 1 : 0;
      depth -= heading[at] == '(' || heading[at] == '[' ? 1 : 0;
      if (depth > 0) continue;
      const std::string_view unit = trim(heading.substr(at + 1, heading.size() - at - 2));
      if (to_number(unit)) break;  // An index.
      return {std::string(trim(heading.substr(0, at))), std::string(unit)};
    }
  }
  const auto slash = heading.find(" / ");
  if (slash == std::string_view::npos) return {std::string(heading)};
  return {std::string(trim(heading.substr(0, slash))), std::string(trim(heading.substr(slash + 3)))};
}

std::vector<std::string> words_in(std::string_view name) {
  const auto is_lower = [](char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80; };
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::vector<std::string> words;
  char before = ' ';
  for (const char c : name) {
    if (is_lower(c) || is_upper(c)) {
      if (!is_upper(before) && (!is_lower(before) || is_upper(c))) words.emplace_back();
      words.back() += to_lower({&c, 1});
    }
    before = c;
  }
  return words;
}

std::optional<double> seconds_per(std::string_view unit) {
  static const std::map<std::string, double> units{
      {"s", 1},          {"sec", 1},      {"second", 1},         {"sekunde", 1},        {"ms", 1e-3},
      {"msec", 1e-3},    {"milli", 1e-3}, {"millisecond", 1e-3}, {"us", 1e-6},          {"\u00B5s", 1e-6},
      {"\u03BCs", 1e-6}, {"usec", 1e-6},  {"micro", 1e-6},       {"microsecond", 1e-6}, {"ns", 1e-9},
      {"nsec", 1e-9},    {"nano", 1e-9},  {"nanosecond", 1e-9},  {"ps", 1e-12},         {"min", 60},
      {"minute", 60},    {"h", 3600},     {"hr", 3600},          {"hour", 3600},        {"day", 86400}};
  std::string name = to_lower(trim(unit));
  if (name.size() > 3 && name.ends_with('s')) name.pop_back();
  const auto found = units.find(name);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> rate_stated_by(std::string_view name, std::string_view value, char separator) {
  static const std::set<std::string> rate_names{
      "fs",           "sr",         "srate",        "sfreq",           "samplerate",
      "samplingrate", "samplefreq", "samplingfreq", "samplefrequency", "samplingfrequency",
      "abtastrate",   "scanrate"};
  static const std::set<std::string> step_names{"dt",           "deltat",         "deltax",         "increment",
                                                "xincrement",   "timestep",       "tinterval",      "timeinterval",
                                                "sampleperiod", "samplingperiod", "sampleinterval", "samplinginterval"};

  const ChannelTitle title = title_in(name);
  std::vector<std::string> words = words_in(title.name);
  std::string unit = title.unit;
  if (words.size() > 1 && (hertz_per(words.back()) || seconds_per(words.back()))) {
    unit = words.back();
    words.pop_back();
  }
  std::string key;
  for (const std::string& word : words) key += word;

  value = trim(value);
  const std::string_view digits = value.substr(0, value.find_first_not_of("0123456789+-.,eE"));
  if (digits.size() < value.size()) unit = trim(value.substr(digits.size()));
  const auto number = table::Numbers(separator).read(digits);
  if (!number || *number <= 0) return std::nullopt;

  if (const auto hz = hertz_per(unit); rate_names.contains(key) ? hz || unit.empty() : hz && key == "rate")
    return *number * hz.value_or(1);
  const auto seconds = unit.empty() ? 1 : seconds_per(unit);
  if (!step_names.contains(key) || !seconds) return std::nullopt;
  const double rate_hz = 1 / (*number * *seconds);
  return std::abs(rate_hz - std::round(rate_hz)) < 1e-12 * rate_hz ? std::round(rate_hz) : rate_hz;
}

}  // namespace hopscope::measured
