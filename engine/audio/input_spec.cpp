#include "engine/audio/input_spec.hpp"

#include <fmt/format.h>

#include "engine/platform/encoding.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;

void add_override_arguments(const Overrides& overrides, std::vector<std::string>& words) {
  const auto add = [&](const char* option, const auto& value) {
    words.insert(words.end(), {option, fmt::format("{}", value)});
  };
  if (overrides.start) add("--start-time", overrides.start->text() + overrides.start->offset_text());
  if (overrides.clock_offset_s) add("--clock-offset", *overrides.clock_offset_s);
  if (overrides.utc_offset_min) add("--utc-offset", utc_offset_text(*overrides.utc_offset_min));
  if (overrides.time_expansion) add("--time-expansion", *overrides.time_expansion);
  if (overrides.audio_track) add("--audio-track", *overrides.audio_track);
  if (overrides.rate_hz) add("--rate", *overrides.rate_hz);
  if (overrides.is_iq) words.emplace_back(*overrides.is_iq ? "--iq" : "--no-iq");
  if (overrides.center_hz) add("--center-freq", *overrides.center_hz);
}

std::vector<std::string> timeline_arguments(const TimelineSpec& timeline, InputSpec::Paths paths) {
  std::vector<std::string> words;
  for (const fs::path& path : timeline.paths) {
    const std::string word = path_argument(path, paths);
    if (words.empty() || words.back() != word) words.push_back(word);
  }
  words.emplace_back("--timeline");
  if (!timeline.pick.empty()) words.insert(words.end(), {"--pick", timeline.pick});
  if (timeline.closes_gaps) words.insert(words.end(), {"--gaps", "close"});
  if (!timeline.cache.empty() && paths == InputSpec::Paths::absolute)
    words.insert(words.end(), {"--cache", fs::absolute(timeline.cache).string()});
  return words;
}

}  // namespace

Overrides Overrides::over(const Overrides& further) const {
  Overrides both = *this;
  if (!start) both.start = further.start;
  if (!start && !clock_offset_s) both.clock_offset_s = further.clock_offset_s;
  if (!utc_offset_min) both.utc_offset_min = further.utc_offset_min;
  if (!time_expansion) both.time_expansion = further.time_expansion;
  if (!audio_track) both.audio_track = further.audio_track;
  if (!rate_hz) both.rate_hz = further.rate_hz;
  if (!is_iq) both.is_iq = further.is_iq;
  if (!center_hz) both.center_hz = further.center_hz;
  return both;
}

std::optional<StartTime> Overrides::corrected(std::optional<StartTime> stated) const {
  if (start) stated = start;
  if (stated && clock_offset_s) stated = stated->later_by(*clock_offset_s);
  if (stated && !stated->utc_offset_min) stated->utc_offset_min = utc_offset_min;
  return stated;
}

InputSpec InputSpec::of(std::vector<fs::path> paths) {
  InputSpec spec{paths.at(0)};
  std::error_code missing;
  if (paths.size() > 1 || fs::is_directory(spec.path, missing)) spec.timeline = {.paths = std::move(paths)};
  return spec;
}

InputSpec InputSpec::with_path(fs::path other) const {
  return {.path = std::move(other),
          .raw = raw,
          .overrides = {.time_expansion = overrides.time_expansion,
                        .rate_hz = overrides.rate_hz,
                        .is_iq = overrides.is_iq,
                        .center_hz = overrides.center_hz},
          .calibration = calibration,
          .takes_noted_calibration = takes_noted_calibration};
}

fs::path InputSpec::absolute_path() const { return path_argument(path, Paths::absolute); }

std::string InputSpec::name() const {
  if (timeline) {
    const fs::path whole = absolute_path();
    const std::string first = to_utf8((whole.has_filename() ? whole : whole.parent_path()).filename().string());
    return timeline->paths.size() > 1 ? fmt::format("{} and {} more", first, timeline->paths.size() - 1) : first;
  }
  if (synth) return fmt::format("Generated: {}", describe(*synth));
  if (is_live()) return "Live input";
  return path == "-" ? "standard input" : to_utf8(path.filename().string());
}

std::string path_argument(const fs::path& path, InputSpec::Paths paths) {
  if (paths == InputSpec::Paths::absolute) return absolute_path(path).string();
  std::error_code missing;
  if (fs::is_directory(path, missing)) return ".";
  const std::string name = path.filename().string();
  return name.starts_with('-') ? "./" + name : name;
}

std::vector<std::string> InputSpec::arguments(Paths paths) const {
  std::vector<std::string> words{is_file() ? path_argument(path, paths) : "-"};
  if (synth) words = to_arguments(*synth);
  if (timeline) words = timeline_arguments(*timeline, paths);

  // A timeline's notes may differ from file to file, so they are left to speak for themselves.
  add_override_arguments(timeline ? overrides : overrides_in_force(), words);
  if (calibration && !(timeline && takes_noted_calibration)) {
    for (const auto& [name, value] : calibration->words) words.insert(words.end(), {"--" + name, value});
  }
  if (!calibration && !takes_noted_calibration) words.insert(words.end(), {"--calibration", "none"});
  if (raw) {
    words.insert(words.end(), {"--raw-format", raw_format_name(*raw), "--rate", fmt::format("{}", raw->true_rate_hz()),
                               "--channels", std::to_string(raw->channels / (raw->is_complex ? 2 : 1))});
  }
  return words;
}

}  // namespace hopscope
