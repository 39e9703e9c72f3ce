#include "engine/settings/notes.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/base/file_lock.hpp"
#include "engine/base/output_file.hpp"
#include "engine/settings/calibration_words.hpp"

namespace hopscope {
namespace fs = std::filesystem;
using nlohmann::json;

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
    return root.at("options").get<SettingWords>();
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
          {"time-expansion", overrides.time_expansion ? fmt::format("{}", *overrides.time_expansion) : ""},
          {"audio-track", overrides.audio_track ? std::to_string(*overrides.audio_track) : ""}};
}

fs::path folder_of(const InputSpec& spec) {
  std::error_code missing;
  return fs::is_directory(spec.path, missing) ? spec.path : fs::absolute(spec.path, missing).parent_path();
}

std::string add_notes(InputSpec& spec) {
  if (!spec.is_file() && !spec.timeline) return "";
  fs::path subject = spec.path;
  try {
    const SettingWords words = spec.has_one_path() ? read_notes(subject) : SettingWords();
    const Overrides noted = parse_overrides(words);
    Overrides& own = spec.overrides;
    if (!own.start) own.start = noted.start;
    if (!own.time_expansion) own.time_expansion = noted.time_expansion;
    if (!own.audio_track) own.audio_track = noted.audio_track;
    if (spec.calibration || !spec.takes_noted_calibration) return "";

    const bool has_own = words.contains("calibration") || words.contains("sensitivity");
    if (!has_own) subject = folder_of(spec);
    spec.calibration = parse_calibration(has_own ? words : read_notes(subject));
    return "";
  } catch (const FileError& error) {
    return error.what();
  } catch (const UsageError& error) {
    return fmt::format("'{}' was not used: {}", notes_path(subject).string(), error.what());
  }
}

Input open_with_notes(InputSpec spec, const std::stop_token& stop, const LoadObserver& observer) {
  const std::string problem = add_notes(spec);
  Input input = open_input(spec, stop, observer);
  if (!problem.empty()) input.info.warn(problem);
  return input;
}

}  // namespace hopscope
