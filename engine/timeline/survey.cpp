#include "engine/timeline/survey.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <unordered_map>
#include <unordered_set>

#include "engine/base/file_stamp.hpp"
#include "engine/base/hash.hpp"
#include "engine/base/parallel.hpp"
#include "engine/settings/notes.hpp"

namespace hopscope {
namespace fs = std::filesystem;
using nlohmann::json;
namespace {

std::string recorder_of(const FileInfo& info) {
  if (!info.guano_field("Serial").empty()) return std::string(info.guano_field("Serial"));
  std::string model(info.guano_field("Model"));
  for (const auto& [name, value] : info.tags) {
    constexpr std::string_view moth = "by AudioMoth ";
    constexpr std::size_t moth_serial_digits = 16;
    if (const auto at = value.find(moth); at != std::string::npos)
      return value.substr(at + moth.size(), moth_serial_digits);
    if (name == "serial") return value;
    if (name == "model") model = value;
  }
  return model;
}

std::uint64_t key_of(InputSpec spec) {
  spec.calibration = nullptr;  // It changes no summary.
  const FileStamp stamp = FileStamp::of(spec.path);
  std::uint64_t key = stable_hash(fmt::format("{} {} {}", spec.path.native(), stamp.size_bytes, stamp.modified_ns));
  if (!spec.raw && spec.overrides == Overrides()) return key;
  for (const std::string& word : spec.arguments()) key = stable_hash(word + ' ', key);
  return key;
}

json to_row(const FileFacts& file) {
  const StartTime start = file.start.value_or(StartTime());
  json gaps = json::array();
  for (const Range gap : file.gaps) gaps.insert(gaps.end(), {gap.begin, gap.end});
  return {file.key,     file.rate_hz,  file.expansion,   file.channels,
          file.length,  file.is_int16, file.has_markers, start.day ? start.text() + start.offset_text() : "",
          start.source, gaps,          file.recorder,    file.warnings};
}

FileFacts from_row(const json& row) {
  FileFacts file{.key = row.at(0),
                 .rate_hz = row.at(1),
                 .expansion = row.at(2),
                 .channels = row.at(3),
                 .length = row.at(4),
                 .is_int16 = row.at(5),
                 .has_markers = row.at(6),
                 .start = StartTime::parse(row.at(7).get<std::string>()),
                 .recorder = row.at(10),
                 .warnings = row.at(11)};
  if (file.start) file.start->source = row.at(8);
  for (std::size_t at = 0; at < row.at(9).size(); at += 2)
    file.gaps.push_back({row.at(9).at(at), row.at(9).at(at + 1)});
  return file;
}

/// What is known of one folder's files from earlier runs, and which of them have notes.
class Catalogue {
 public:
  void load(const std::string& folder, const CacheFolder& cache) {
    name_ = fmt::format("folders/{:016x}", stable_hash(folder));
    std::error_code error;
    for (fs::directory_iterator entry(folder + '/', error), end; !error && entry != end; entry.increment(error)) {
      ++files_in_folder_;
      if (entry->path().native().ends_with(notes_suffix)) notes_.insert(entry->path());
    }

    try {
      const auto file = cache.open(name_);
      const std::string bytes = file ? file->read_all({}) : "";
      constexpr std::size_t check_bytes = 8;
      const auto body = std::string_view(bytes).substr(std::min(bytes.size(), check_bytes));
      if (little_endian(bytes, 0, check_bytes) != stable_hash(body)) return;
      for (const json& row : json::from_cbor(body)) known_.emplace(row.at(0), from_row(row));
    } catch (const std::exception&) {
      known_.clear();  // It is only a cache.
    }
  }

  bool has_notes(const fs::path& path) const {
    return !notes_.empty() && notes_.contains(path.native() + notes_suffix);
  }
  const FileFacts* find(std::uint64_t key) const {
    const auto found = known_.find(key);
    return found == known_.end() ? nullptr : &found->second;
  }

  void save(const std::vector<const FileFacts*>& files, CacheFolder& cache) {
    const auto is_news = [&](const FileFacts* file) { return file->length > 0 && !known_.contains(file->key); };
    if (std::ranges::none_of(files, is_news)) return;

    // Other runs may have asked about other files. Entries of files that have changed or gone must not pile up.
    if (known_.size() > 2 * files_in_folder_) known_.clear();
    for (const FileFacts* file : files) {
      if (file->length > 0) known_.emplace(file->key, *file);
    }
    json rows = json::array();
    for (const auto& [key, file] : known_) rows.push_back(to_row(file));
    std::string body;
    json::to_cbor(rows, body);
    cache.write(name_, {to_little_endian(stable_hash(body), 8), body});
  }

 private:
  std::string name_;
  std::size_t files_in_folder_ = 0;
  std::unordered_set<std::string> notes_;
  std::unordered_map<std::uint64_t, FileFacts> known_;
};

FileFacts look_at(InputSpec spec, const Catalogue& catalogue, Compressed compressed, const std::stop_token& stop) {
  FileFacts file;
  try {
    const std::string problem = catalogue.has_notes(spec.path) ? add_notes(spec) : "";
    const std::uint64_t key = key_of(spec);
    if (const FileFacts* known = catalogue.find(key)) {
      file = *known;
    } else if (!FileStamp::of(spec.path).exists && fs::is_other(spec.path)) {
      throw FileError("open", spec.path.string(), "it is not an ordinary file");
    } else if (const auto header = open_header(spec, stop)) {
      file = FileFacts::of(*header);
    } else if (compressed == Compressed::decode) {
      file = FileFacts::of(open_input(spec, stop));
    }
    file.key = key;
    if (!problem.empty() && std::ranges::count(file.warnings, problem) == 0) file.warnings.push_back(problem);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    file.problem = error.what();
  }
  file.path = spec.path;
  return file;
}

}  // namespace

FileFacts FileFacts::of(const Input& input) {
  const Recording& recording = *input.recording;
  const FileInfo& info = input.info;
  InputSpec absolute = input.spec;
  if (!absolute.path.is_absolute()) absolute.path = input.spec.arguments().front();
  return {.path = absolute.path,
          .key = key_of(absolute),
          .rate_hz = recording.rate_hz(),
          .expansion = info.time_base.expansion,
          .channels = recording.channels(),
          .length = recording.length(),
          .is_int16 = recording.is_int16(),
          .has_markers = !info.markers.empty(),
          .start = info.start && info.start->day ? info.start : std::nullopt,
          .gaps = recording.gaps()->all(),
          .recorder = recorder_of(info),
          .warnings = info.warnings};
}

std::vector<FileFacts> survey(const std::vector<fs::path>& paths, const InputSpec& like, CacheFolder& cache,
                              Compressed compressed, const std::stop_token& stop, const Progress& progress) {
  struct Folder {
    Catalogue catalogue;
    std::vector<const FileFacts*> files;
  };
  std::vector<FileFacts> files(paths.size());
  std::map<std::string, Folder> by_name;
  std::vector<Folder*> folder_of(paths.size());
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string& path = paths[index].native();
    folder_of[index] = &by_name[path.substr(0, path.rfind('/'))];
    folder_of[index]->files.push_back(&files[index]);
  }
  std::vector<std::pair<const std::string, Folder>*> folders;
  folders.reserve(by_name.size());
  for (auto& folder : by_name) folders.push_back(&folder);

  parallel_for(std::ssize(folders),
               [&](std::int64_t index, int) { folders[index]->second.catalogue.load(folders[index]->first, cache); });
  const auto save = [&] {
    parallel_for(std::ssize(folders), [&](std::int64_t index, int) {
      Folder& folder = folders[index]->second;
      folder.catalogue.save(folder.files, cache);
    });
  };
  try {
    parallel_for(std::ssize(paths), [&](std::int64_t index, int worker) {
      throw_if_stopped(stop);
      files[index] = look_at(
          {.path = paths[index], .raw = like.raw, .overrides = like.overrides, .takes_noted_calibration = false},
          folder_of[index]->catalogue, compressed, stop);
      if (worker == 0) progress.report(static_cast<double>(index) / static_cast<double>(paths.size()));
    });
  } catch (const Cancelled&) {
    save();
    throw;
  }
  save();
  return files;
}

bool is_naturally_before(std::string_view a, std::string_view b) {
  const auto take_number = [](std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of('0')));
    return std::pair(digits.size(), digits);
  };
  const auto byte_of = [](std::string_view text) { return std::tolower(static_cast<unsigned char>(text.front())); };

  const bool is_plainly_before = a < b;
  while (!a.empty() && !b.empty()) {
    if (std::isdigit(byte_of(a)) != 0 && std::isdigit(byte_of(b)) != 0) {
      if (const auto order = take_number(a) <=> take_number(b); std::is_neq(order)) return std::is_lt(order);
      continue;
    }
    if (byte_of(a) != byte_of(b)) return byte_of(a) < byte_of(b);
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  return a.size() == b.size() ? is_plainly_before : a.empty();
}

}  // namespace hopscope
