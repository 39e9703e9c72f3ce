#include "engine/settings/notes.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/base/limits.hpp"
#include "engine/base/quantity.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/settings/calibration_words.hpp"

namespace hopscope {
namespace fs = std::filesystem;
using nlohmann::ordered_json;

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

/// Empty where there is no such file.
ordered_json read_notes_json(const fs::path& path) {
  constexpr std::int64_t most_bytes = 16 << 20;
  std::error_code missing;
  if (!fs::exists(path, missing)) return {{"options", ordered_json::object()}};
  try {
    const File file = File::open(path);
    auto root = ordered_json::parse(to_utf8(file.read_text(0, std::min(file.size(), most_bytes))));
    if (root.at("version").get<int>() > notes_version)
      throw FileError("read", file.name(), "it comes from a newer Hopscope");
    // People who write notes by hand leave the quotes off numbers.
    for (auto& [name, value] : root.at("options").get_ref<ordered_json::object_t&>())
      value = value.is_number() || value.is_boolean() ? value.dump() : value.get<std::string>();
    return root;
  } catch (const ordered_json::exception&) {
    throw FileError("read", path.string(), "it is damaged; mend it or remove it", FileFault::damaged);
  }
}

/// A file that cannot be read adds a problem.
SettingWords words_for(const fs::path& subject, Warnings& problems) {
  std::vector paths{notes_path(subject)};
  for (const WaitingNotes& waiting : WaitingNotes::all()) {
    if (waiting.are_for(subject)) paths.push_back(waiting.path);
  }

  NotedValues values;
  for (const fs::path& path : paths) {
    try {
      take_later_values(values, read_notes_file(path));
    } catch (const FileError& error) {
      problems.emplace_back(error.what());
    }
  }
  SettingWords words;
  for (const auto& [name, value] : values) {
    if (!value.text.empty()) words[name] = value.text;
  }
  return words;
}

NotedValues values_in(const ordered_json& root) {
  NotedValues values;
  for (const auto& [name, text] : root.at("options").items()) values[name].text = text;
  const ordered_json times = root.value("set_ms", ordered_json::object());
  for (const auto& [name, time] : times.items()) {
    if (time.is_number_integer()) values[name].set_ms = time;
  }
  return values;
}

}  // namespace

fs::path notes_path(const fs::path& subject) {
  std::error_code missing;
  return fs::is_directory(subject, missing) ? subject / "hopscope-notes.json" : note_files.home_of(subject);
}

void take_later_values(NotedValues& values, const NotedValues& others) {
  for (const auto& [name, other] : others) {
    if (other.set_ms >= values[name].set_ms) values[name] = other;
  }
}

NotedValues read_notes_file(const fs::path& path) { return values_in(read_notes_json(path)); }

void change_notes_file(const fs::path& path, const NotedValues& changes, const std::optional<Owner>& owner) {
  const ordered_json before = read_notes_json(path);
  NotedValues values = values_in(before);
  take_later_values(values, changes);

  ordered_json root{{"format", "hopscope-notes"}, {"version", notes_version}};
  if (owner) root["recording"] = owner->text();
  root["options"] = ordered_json::object();
  root["set_ms"] = ordered_json::object();
  for (const auto& [name, value] : values) {
    if (!value.text.empty()) root["options"][name] = value.text;
    if (value.set_ms != 0) root["set_ms"][name] = value.set_ms;
  }
  for (const auto& [key, value] : before.items()) {
    if (!root.contains(key)) root[key] = value;
  }
  save_text(path, root.dump(2, ' ', false, ordered_json::error_handler_t::replace) + '\n');
}

std::vector<WaitingNotes> WaitingNotes::all() {
  const fs::path folder = note_files.waiting_folder();
  const auto listing = SideFileListing::of(folder);
  std::vector<WaitingNotes> found;
  for (const std::string& name : listing->names) {
    if (auto owner = Owner::named_in(folder / name)) found.push_back({folder / name, std::move(*owner)});
  }
  return found;
}

std::string WaitingNotes::mark_of(const fs::path& folder) { return fmt::format("{}/", inode_of(folder)); }

bool WaitingNotes::are_for(const fs::path& subject) const {
  fs::path path = subject;
  if (are_for_a_folder()) {
    const std::size_t first = owner.name.find('/') + 1;
    const std::size_t end = owner.name.find("//");
    if (end == std::string::npos || !is_taken(subject / owner.name.substr(end + 2))) return false;
    path /= owner.name.substr(first, end - first);
  } else if (subject.filename() != owner.name) {
    return false;
  }
  RecordingPlace recording(path, {});
  return recording.quick_key() == owner.quick_key && owner.has_content_of(recording.owner());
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
  if (words.contains("rate")) {
    overrides.rate_hz = parse_quantity(words.at("rate"), Quantity::frequency, Setting{"rate"}, limits::min_rate_hz,
                                       limits::max_rate_hz);
  }
  if (words.contains("iq"))
    overrides.is_iq = parse_choice(words.at("iq"), Setting{"iq"}, std::array{"false", "true"}) == 1;
  if (words.contains("center-freq")) {
    overrides.center_hz = parse_quantity(words.at("center-freq"), Quantity::frequency, Setting{"center-freq"},
                                         -limits::max_frequency_hz, limits::max_frequency_hz);
  }
  return overrides;
}

SettingWords to_words(const Overrides& overrides) {
  return {{"start-time", overrides.start ? overrides.start->text() + overrides.start->offset_text() : ""},
          {"clock-offset", overrides.clock_offset_s ? fmt::format("{}", *overrides.clock_offset_s) : ""},
          {"utc-offset", overrides.utc_offset_min ? utc_offset_text(*overrides.utc_offset_min) : ""},
          {"time-expansion", overrides.time_expansion ? fmt::format("{}", *overrides.time_expansion) : ""},
          {"audio-track", overrides.audio_track ? std::to_string(*overrides.audio_track) : ""},
          {"rate", overrides.rate_hz ? fmt::format("{}", *overrides.rate_hz) : ""},
          {"iq", overrides.is_iq ? fmt::format("{}", *overrides.is_iq) : ""},
          {"center-freq", overrides.center_hz ? fmt::format("{}", *overrides.center_hz) : ""}};
}

fs::path folder_of(const InputSpec& spec) {
  std::error_code missing;
  return fs::is_directory(spec.path, missing) ? spec.path : fs::absolute(spec.path, missing).parent_path();
}

Notes Notes::of(const fs::path& subject) {
  Notes notes;
  try {
    const SettingWords words = words_for(subject, notes.problems);
    for (const auto& [name, value] : words) {
      if (std::ranges::count(override_options, name) + std::ranges::count(calibration_options, name) > 0) continue;
      notes.problems.push_back(fmt::format("'{}' has no option '{}'; the options are {}, {}.",
                                           notes_path(subject).string(), name, fmt::join(override_options, ", "),
                                           fmt::join(calibration_options, ", ")));
    }
    notes.overrides = parse_overrides(words);
    const SharedCalibration calibration = parse_calibration(words);
    if (calibration || words.contains("calibration")) notes.calibration = calibration;
  } catch (const UsageError& error) {
    notes.problems.push_back(fmt::format("'{}' cannot be used: {}", notes_path(subject).string(), error.what()));
  }
  return notes;
}

}  // namespace hopscope
