#include "engine/timeline/grouping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/dsp/format.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope {
namespace {

/// What stands before the date in a name, unless that is a counter.
std::string prefix_of(const FileFacts& file) {
  std::string_view name = file.name();
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  constexpr std::size_t longest_counter = 5;
  const std::size_t lead = std::min(name.size(), name.find_first_not_of("0123456789"));
  if (lead > longest_counter && name.substr(lead).starts_with('.') && name.size() > lead + 12 &&
      is_digit(name[lead + 1]))
    return std::string(name.substr(0, lead));  // A SoundTrap's serial number.

  const std::string stated = file.stated_start.value_or(*file.start).text();
  const std::string year = stated.substr(0, 4);
  const std::string month = stated.substr(5, 2);
  for (auto at = name.find(year); at != std::string_view::npos; at = name.find(year, at + 1)) {
    const std::string_view rest = name.substr(at + 4);
    if ((at > 0 && is_digit(name[at - 1])) || rest.empty() ||
        !rest.substr(is_digit(rest[0]) ? 0 : 1).starts_with(month))
      continue;
    name = name.substr(0, at);
    name = name.substr(0, name.find_last_not_of("_- .") + 1);
    return name.size() <= longest_counter && std::ranges::all_of(name, is_digit) ? "" : to_utf8(name);
  }
  return "";
}

/// One for each file. Where most prefixes differ, they name species or takes, and not recorders.
std::vector<std::string> recorders_of(const std::vector<FileFacts>& files) {
  std::vector<std::string> recorders;
  recorders.reserve(files.size());
  for (const FileFacts& file : files) recorders.push_back(file.start && file.recorder.empty() ? prefix_of(file) : "");

  const std::size_t distinct = std::set(recorders.begin(), recorders.end()).size();
  const bool name_recorders = distinct <= 3 || 2 * distinct <= files.size();
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (!name_recorders || !files[index].recorder.empty()) recorders[index] = files[index].recorder;
  }
  return recorders;
}

void put_in_order(std::vector<FileFacts>& files) {
  const auto first = files.front().start;
  const auto is_before = [&](const FileFacts& a, const FileFacts& b) {
    const double a_s = first ? a.start->seconds_since(*first) : 0;
    const double b_s = first ? b.start->seconds_since(*first) : 0;
    return a_s != b_s ? a_s < b_s : is_naturally_before(a.path, b.path);
  };
  if (!std::ranges::is_sorted(files, is_before)) std::ranges::sort(files, is_before);
}

/// Recorders that say nothing of themselves still show by running at the same time in different folders.
bool folders_overlap(const std::vector<FileFacts>& files) {
  const auto overlap = [](const FileFacts& a, const FileFacts& b) {
    return a.start && a.folder() != b.folder() && a.duration_s() - b.start->seconds_since(*a.start) > joined_overlap_s;
  };
  return std::ranges::adjacent_find(files, overlap) != files.end();
}

/// Each file's folder, cut off at the first level at which they differ.
std::map<std::string, std::vector<FileFacts>> by_site(std::vector<FileFacts> files) {
  std::string_view common = files.front().path;
  for (const FileFacts& file : files)
    common = common.substr(0, std::ranges::mismatch(common, file.path).in1 - common.begin());
  const std::size_t shared = common.rfind('/') + 1;

  std::map<std::string, std::vector<FileFacts>> sites;
  for (FileFacts& file : files) {
    const std::size_t end = file.path.find('/', shared);
    sites[end == std::string::npos ? "" : file.path.substr(shared, end - shared)].push_back(std::move(file));
  }
  return sites;
}

enum class ClockKind { local, zoned, none };

/// What the user has typed in is meant for the clock that the other files are on.
ClockKind clock_of(const FileFacts& file, bool any_has_zone) {
  if (!file.start) return ClockKind::none;
  const bool has_zone = file.start->utc_offset_min || (any_has_zone && file.start->source == TimeSource::user);
  return has_zone ? ClockKind::zoned : ClockKind::local;
}

/// `clock_words` ends their names.
void add_groups(const std::string& recorder, const char* clock_words, std::vector<FileFacts> files,
                std::vector<FileGroup>& groups) {
  if (folders_overlap(files)) {
    for (auto& [site, own] : by_site(std::move(files)))
      add_groups(recorder + (recorder.empty() || site.empty() ? "" : " in ") + to_utf8(site), clock_words,
                 std::move(own), groups);
    return;
  }
  const FileFacts& first = files.front();
  const std::string tuning = first.center_hz ? fmt::format(" of IQ at {:.12g} MHz", *first.center_hz / 1e6) : "";
  std::string name = fmt::format("{}{}{}, {} channel{}, {} file{}{}", recorder, recorder.empty() ? "" : ", ",
                                 format_rate(first.rate_hz) + tuning, first.channels, first.channels == 1 ? "" : "s",
                                 files.size(), files.size() == 1 ? "" : "s", clock_words);
  groups.push_back({std::move(name), std::move(files)});
}

}  // namespace

std::vector<FileGroup> group_files(std::vector<FileFacts> files, std::vector<FileFacts>& unusable) {
  const std::vector<std::string> recorders = recorders_of(files);
  const bool any_has_zone =
      std::ranges::any_of(files, [](const FileFacts& file) { return file.start && file.start->utc_offset_min; });
  std::map<std::tuple<std::string, double, int, ClockKind, std::vector<ChannelTitle>, std::optional<double>>,
           std::vector<FileFacts>>
      alike;
  for (std::size_t index = 0; index < files.size(); ++index) {
    FileFacts& file = files[index];
    auto& home = file.problem.empty() ? alike[{recorders[index], file.rate_hz, file.channels,
                                               clock_of(file, any_has_zone), file.titles, file.center_hz}]
                                      : unusable;
    home.push_back(std::move(file));
  }

  std::vector<FileGroup> groups;
  for (auto& [kind, own] : alike) {
    put_in_order(own);
    const ClockKind clock = std::get<ClockKind>(kind);
    const char* const of_local = any_has_zone && clock == ClockKind::local ? without_zone_words : "";
    add_groups(std::get<std::string>(kind), clock == ClockKind::none ? " without times" : of_local, std::move(own),
               groups);
  }
  std::ranges::stable_sort(groups, std::greater(), [](const FileGroup& group) { return group.files.size(); });
  return groups;
}

void move_to_start(std::vector<FileFacts>& files, const StartTime& start) {
  const std::optional<StartTime> first = files.front().start;
  double end_to_end_s = 0;
  for (FileFacts& file : files) {
    file.start = start.later_by(first ? file.start->seconds_since(*first) : end_to_end_s);
    file.overrides.start = file.start;
    file.overrides.clock_offset_s.reset();
    end_to_end_s += file.duration_s();
  }
}

}  // namespace hopscope
