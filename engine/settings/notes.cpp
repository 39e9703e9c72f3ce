#include "engine/settings/notes.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/base/file_lock.hpp"
#include "engine/base/output_file.hpp"
#include "engine/base/quantity.hpp"
#include "engine/settings/calibration_words.hpp"

namespace hopscope {
namespace fs = std::filesystem;
using nlohmann::json;

namespace {

int parse_utc_offset(const std::string& text) {
  const std::string lower = to_lower(trim(text));
  std::string_view digits = lower;
  if (digits.starts_with("utc")) digits.remove_prefix(3);
  if (digits.empty() || digits == "z") return 0;
  const bool is_negative = digits.starts_with('-') || digits.starts_with("−");
  for (const std::string_view sign : {"+", "-", "−"}) {
    if (!digits.starts_with(sign)) continue;
    digits.remove_prefix(sign.size());
    break;
  }

  const std::string signed_text = fmt::format("{}{}", is_negative ? '-' : '+', digits);
  std::string_view rest = signed_text;
  const auto minutes = take_utc_offset(rest);
  if (!minutes || !rest.empty())
    throw UsageError({Setting{"utc-offset"}, fmt::format(" needs a zone such as +02:00 or -05:30, not '{}'.", text)});
  return *minutes;
}

}  // namespace

fs::path notes_path(const fs::path& subject) {
  std::error_code missing;
  return fs::is_directory(subject, missing) ? subject / "hopscope-notes.json" : fs::path(subject) += notes_suffix;
}

SettingWords read_notes(const fs::path& subject) {
  constexpr std::int64_t most_bytes = 16 << 20;
  const fs::path path = notes_path(subject);
  std::error_code missing;
  if (!fs::exists(path, missing)) return {};
  try {
    const File file = File::open(path);
    const json root = json::parse(to_utf8(file.read_text(0, std::min(file.size(), most_bytes))));
    if (root.at("version").get<int>() > notes_version)
      throw FileError("read", file.name(), "it comes from a newer Hopscope");
    // People who write notes by hand leave the quotes off numbers.
    SettingWords words;
    for (const auto& [name, value] : root.at("options").get<json::object_t>())
      words[name] = value.is_number() ? value.dump() : value.get<std::string>();
    return words;
  } catch (const json::exception&) {
    throw FileError("read", path.string(), "it is damaged; mend it or remove it", FileFault::damaged);
  }
}

void update_notes(const fs::path& subject, const SettingWords& changes, const std::stop_token& stop) {
  const fs::path path = notes_path(subject);
  const FileLock lock(path, stop);
  SettingWords words = read_notes(subject);
  for (const auto& [name, value] : changes) words[name] = value;
  std::erase_if(words, [](const auto& word) { return word.second.empty(); });

  std::error_code error;
  if (words.empty() && (fs::remove(path, error) || !error)) return;
  const json root{{"format", "hopscope-notes"}, {"version", notes_version}, {"options", words}};
  save_text(path, root.dump(2, ' ', false, json::error_handler_t::replace) + '\n');
}

Overrides parse_overrides(const SettingWords& words) {
  Overrides overrides;
  if (const auto found = words.find("start-time"); found != words.end()) {
    overrides.start = StartTime::parse(found->second);
    if (!overrides.start) {
      throw UsageError({Setting{"start-time"},
                        fmt::format(" needs a date and time such as 2024-06-01T05:00:00, with a zone such as +01:00 if "
                                    "you like, not '{}'.",
                                    found->second)});
    }
  }
  if (words.contains("clock-offset")) {
    constexpr double two_centuries_s = 6.3e9;
    overrides.clock_offset_s = parse_quantity(words.at("clock-offset"), Quantity::time, Setting{"clock-offset"},
                                              -two_centuries_s, two_centuries_s);
  }
  if (words.contains("utc-offset")) overrides.utc_offset_min = parse_utc_offset(words.at("utc-offset"));
  if (words.contains("time-expansion")) {
    overrides.time_expansion = parse_number(words.at("time-expansion"), Setting{"time-expansion"},
                                            1 / Overrides::max_expansion, Overrides::max_expansion);
  }
  if (words.contains("audio-track"))
    overrides.audio_track = static_cast<int>(parse_integer(words.at("audio-track"), Setting{"audio-track"}, 1, 1000));
  return overrides;
}

SettingWords to_words(const Overrides& overrides) {
  return {{"start-time", overrides.start ? overrides.start->text() + overrides.start->offset_text() : ""},
          {"clock-offset", overrides.clock_offset_s ? fmt::format("{}", *overrides.clock_offset_s) : ""},
          {"utc-offset", overrides.utc_offset_min ? utc_offset_text(*overrides.utc_offset_min) : ""},
          {"time-expansion", overrides.time_expansion ? fmt::format("{}", *overrides.time_expansion) : ""},
          {"audio-track", overrides.audio_track ? std::to_string(*overrides.audio_track) : ""}};
}

fs::path folder_of(const InputSpec& spec) {
  std::error_code missing;
  return fs::is_directory(spec.path, missing) ? spec.path : fs::absolute(spec.path, missing).parent_path();
}

Notes Notes::of(const fs::path& subject) {
  Notes notes;
  try {
    const SettingWords words = read_notes(subject);
    for (const auto& [name, value] : words) {
      if (std::ranges::count(override_options, name) + std::ranges::count(calibration_options, name) > 0) continue;
      notes.problems.push_back(fmt::format("'{}' has no option '{}'; the options are {}, {}.",
                                           notes_path(subject).string(), name, fmt::join(override_options, ", "),
                                           fmt::join(calibration_options, ", ")));
    }
    notes.overrides = parse_overrides(words);
    const SharedCalibration calibration = parse_calibration(words);
    if (calibration || words.contains("calibration")) notes.calibration = calibration;
  } catch (const FileError& error) {
    notes.problems.emplace_back(error.what());
  } catch (const UsageError& error) {
    notes.problems.push_back(fmt::format("'{}' cannot be used: {}", notes_path(subject).string(), error.what()));
  }
  return notes;
}

}  // namespace hopscope
