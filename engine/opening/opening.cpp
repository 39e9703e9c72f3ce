#include "engine/opening/opening.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "engine/audio/folder.hpp"
#include "engine/audio/radio/sigmf_files.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/paths.hpp"
#include "engine/timeline/overlaps.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

/// As from a recorder that wakes now and then. The files are in order of time.
bool is_mostly_gaps(const std::vector<FileFacts>& files) {
  constexpr std::size_t fewest_files = 8;
  constexpr double most_recorded_share = 0.25;
  if (files.size() < fewest_files || !files.front().start || !files.back().start) return false;

  double recorded_s = 0;
  for (const FileFacts& file : files) recorded_s += file.duration_s();
  const double span_s = files.back().start->seconds_since(*files.front().start) + files.back().duration_s();
  return recorded_s < most_recorded_share * span_s;
}

/// Absolute, and each once.
std::vector<fs::path> files_of(const TimelineSpec& spec, Warnings& problems, const std::stop_token& stop) {
  std::vector<fs::path> files;
  for (const fs::path& given : spec.paths) {
    const fs::path path = absolute_path(given);
    std::error_code missing;
    if (!fs::is_directory(path, missing)) {
      files.push_back(radio::own_path_of(path));
      continue;
    }
    std::ranges::move(recordings_in(path, problems, stop), std::back_inserter(files));
  }
  if (spec.paths.size() > 1) std::ranges::sort(files, {}, path_text);
  const auto is_same = [](const fs::path& a, const fs::path& b) { return path_text(a) == path_text(b); };
  files.erase(std::unique(files.begin(), files.end(), is_same), files.end());
  return files;
}

/// By its number, or by a part of its name.
std::size_t picked(const std::string& pick, const std::vector<std::string>& names) {
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (pick == std::to_string(index + 1)) return index;
    if (to_lower(names[index]).find(to_lower(pick)) != std::string::npos) found.push_back(index);
  }
  const bool is_small_number = pick.size() < 3 && to_number(pick);
  if (found.size() == 1 && !is_small_number) return found.front();
  throw UsageError(
      {Setting{"pick"}, fmt::format(" '{}' does not name one of these timelines: {}.", pick, numbered_list(names))});
}

/// Each once, though a folder's notes hold for all its files.
Warnings failures_of(const Timeline& timeline, Warnings failures) {
  for (const FileFacts& file : timeline.others().left_out) {
    if (!file.is_copy) failures.push_back(file.problem);
  }
  std::set<std::string> note_problems;
  for (const auto& segment : timeline.segments())
    note_problems.insert(segment.file.note_problems.begin(), segment.file.note_problems.end());
  failures.insert(failures.end(), note_problems.begin(), note_problems.end());
  return failures;
}

FileInfo info_of(const Timeline& timeline, Warnings warnings) {
  for (const FileFacts& file : timeline.others().left_out) {
    if (file.is_copy) warnings.push_back(file.problem);
  }
  if (timeline.calibrations() != nullptr && !timeline.shared_calibration()) {
    warnings.emplace_back(
        "The files' calibrations differ in their unit or response, so pictures and spectra are in dBFS. Measurements "
        "and sound levels have each file's own.");
  }
  for (const auto& segment : timeline.segments()) {
    for (const std::string& sentence : segment.file.warnings)
      warnings.push_back(fmt::format("'{}': {}", segment.file.path, sentence));
  }
  FileInfo info{.format = "timeline",
                .encoding = timeline.others().group_names.at(timeline.others().own_group),
                .start = timeline.start(),
                .warnings = std::move(warnings)};
  info.time_base.expansion = timeline.segments().front().file.expansion;
  info.stated_start = timeline.segments().front().file.stated_start;
  return info;
}

std::uint64_t identity_of(const Timeline& timeline) {
  std::uint64_t identity = 0;
  for (const auto& [file, samples, clock_s, closed_samples, gain] : timeline.segments()) {
    for (const std::uint64_t part :
         {std::hash<std::string>()(file.path), file.content_key, std::hash<double>()(file.rate_hz),
          static_cast<std::uint64_t>(samples.begin), static_cast<std::uint64_t>(closed_samples)})
      identity = (identity ^ part) * 0x9E3779B97F4A7C15U + 1;
  }
  return identity;
}

enum class Which { one, all };

std::vector<Input> open_groups(const InputSpec& spec, Which which, const std::stop_token& stop,
                               const Progress& progress) {
  const TimelineSpec& wanted = spec.timeline.value();
  const auto cache = std::make_shared<CacheFolder>(wanted.cache);
  Warnings problems;
  // A start, and an offset that goes with it, are the whole timeline's.
  InputSpec each = spec;
  each.overrides.start.reset();
  if (spec.overrides.start) each.overrides.clock_offset_s.reset();

  NoteReader notes(wanted.cache);
  Timeline::Others others;
  auto groups =
      group_files(survey(files_of(wanted, problems, stop), each, notes, *cache, Compressed::decode, stop, progress),
                  others.left_out);
  if (groups.empty()) {
    if (others.left_out.empty()) throw FileError(problems.at(0));
    throw FileError(
        fmt::format("None of the {} files can be opened. {}", others.left_out.size(), others.left_out.front().problem));
  }
  for (const FileGroup& group : groups) others.group_names.push_back(group.name);

  std::vector<Input> inputs;
  const std::size_t first = wanted.pick.empty() ? 0 : picked(wanted.pick, others.group_names);
  const std::size_t end = which == Which::all && wanted.pick.empty() ? groups.size() : first + 1;
  for (others.own_group = first; others.own_group < end; ++others.own_group) {
    std::vector<FileFacts>& files = groups[others.own_group].files;
    if (spec.overrides.start) move_to_start(files, spec.overrides.corrected({}).value());
    settle_overlaps(files, spec.raw, others.left_out, stop);
    InputSpec own = spec;
    own.timeline->closes_wide_gaps = wanted.closes_wide_gaps && is_mostly_gaps(files);
    own.timeline->closes_gaps = wanted.closes_gaps || own.timeline->closes_wide_gaps;
    const auto timeline = std::make_shared<const Timeline>(std::move(files), own, others);
    others.left_out.clear();

    const Warnings failures = failures_of(*timeline, std::exchange(problems, {}));
    inputs.push_back(
        {own, timeline, info_of(*timeline, failures), std::make_shared<Summaries>(timeline, cache, false), failures});
    inputs.back().identity = identity_of(*timeline);
    inputs.back().spec.calibration = timeline->shared_calibration();
    if (spec.has_one_path()) inputs.back().own_notes = Notes::of(spec.path).overrides;
    if (groups.size() > 1) inputs.back().spec.timeline->pick = std::to_string(others.own_group + 1);
  }
  return inputs;
}

Input open_alone(InputSpec spec, NoteReader& notes, const std::stop_token& stop, const LoadObserver& observer) {
  if (spec.is_file()) spec.path = radio::own_path_of(spec.path);
  const Warnings problems = notes.add_to(spec, stop);
  Input input = open_input(spec, stop, observer);
  input.failures = problems;
  if (spec.is_file()) input.own_notes = Notes::of(spec.path).overrides;
  for (const std::string& sentence : problems) input.info.warn(sentence);
  return input;
}

}  // namespace

Input open_any(const InputSpec& spec, const std::stop_token& stop, const LoadObserver& observer,
               const Progress& progress) {
  if (spec.timeline) return open_groups(spec, Which::one, stop, progress).front();
  NoteReader notes;
  return open_alone(spec, notes, stop, observer);
}

Input open_any(const InputSpec& spec, NoteReader& notes, const std::stop_token& stop) {
  return spec.timeline ? open_any(spec, stop) : open_alone(spec, notes, stop, {});
}

std::vector<Input> open_timelines(const InputSpec& spec, const std::stop_token& stop, const Progress& progress) {
  return open_groups(spec, Which::all, stop, progress);
}

void offer_summaries(Input& input) {
  constexpr std::int64_t least_samples = 1 << 25;
  if (!input.spec.is_file() || input.recording->length() < least_samples || !FileStamp::of(input.spec.path).exists ||
      !input.recording->tunings().empty())
    return;
  input.summaries =
      std::make_shared<Summaries>(std::make_shared<const Timeline>(input), std::make_shared<CacheFolder>(""), true);
}

}  // namespace hopscope
