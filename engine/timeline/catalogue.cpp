#include "engine/timeline/catalogue.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/audio/bytes.hpp"
#include "engine/base/hash.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t checksum_bytes = 8;

json to_row(const FileFacts& file) {
  const StartTime start = file.stated_start.value_or(StartTime());
  json gaps = json::array();
  for (const Range gap : file.gaps) gaps.insert(gaps.end(), {gap.begin, gap.end});
  json titles = json::array();
  for (const auto& [name, unit] : file.titles) titles.push_back(json::array({name, unit}));
  return {file.key,         file.rate_hz,
          file.expansion,   file.channels,
          file.length,      file.is_int16,
          file.has_markers, start.day ? start.text() + start.offset_text() : "",
          start.source,     gaps,
          file.recorder,    file.warnings,
          file.full_scale,  file.content_key,
          file.name(),      file.is_flac,
          titles,           file.center_hz ? json(*file.center_hz) : json(),
          file.is_8_bit,    file.takes_given_rate};
}

FileFacts from_row(const json& row) {
  FileFacts file{.path = row.at(14),
                 .key = row.at(0),
                 .rate_hz = row.at(1),
                 .expansion = row.at(2),
                 .channels = row.at(3),
                 .length = row.at(4),
                 .is_int16 = row.at(5),
                 .is_flac = row.at(15),
                 .has_markers = row.at(6),
                 .full_scale = row.at(12),
                 .content_key = row.at(13),
                 .stated_start = StartTime::parse(row.at(7).get<std::string>()),
                 .recorder = row.at(10),
                 .warnings = row.at(11),
                 .is_8_bit = row.at(18),
                 .takes_given_rate = row.at(19)};
  if (!row.at(17).is_null()) file.center_hz = row.at(17).get<double>();
  if (file.stated_start) file.stated_start->source = row.at(8);
  for (std::size_t at = 0; at < row.at(9).size(); at += 2)
    file.gaps.push_back({row.at(9).at(at), row.at(9).at(at + 1)});
  for (const json& title : row.at(16)) file.titles.push_back({title.at(0), title.at(1)});
  return file;
}

}  // namespace

void Catalogue::load(const std::string& folder, const CacheFolder& cache) {
  name_ = fmt::format("folders/{:016x}", stable_hash(folder));
  std::error_code error;
  for (fs::directory_iterator entry(folder + '/', error), end; !error && entry != end; entry.increment(error)) {
    ++files_in_folder_;
    const std::string& path = path_text(entry->path());
    if (path.ends_with(note_files.suffix) || path.ends_with(".log.xml")) side_files_.insert(path);
  }

  try {
    const auto file = cache.open(name_);
    const std::string bytes = file ? file->read_all({}) : "";
    const auto body = std::string_view(bytes).substr(std::min(bytes.size(), checksum_bytes));
    if (little_endian(bytes, 0, checksum_bytes) != stable_hash(body)) return;
    for (const json& row : json::from_cbor(body)) known_.emplace(row.at(0), from_row(row));
    if (!is_of_this_folder(folder)) known_.clear();
  } catch (const std::exception&) {
    known_.clear();  // It is only a cache.
  }
}

/// Two recorders on one schedule leave cards with equal names, sizes and times. Looking into every file would cost what
/// the catalogue saves, and a few are enough to tell the cards apart.
bool Catalogue::is_of_this_folder(const std::string& folder) const {
  int unchecked = 3;
  for (auto entry = known_.begin(); entry != known_.end() && unchecked > 0; ++entry) {
    const FileFacts& file = entry->second;
    const fs::path path = folder + '/' + file.path;
    if (!FileStamp::of(path).exists) continue;
    if (content_key_of(path) != file.content_key) return false;
    --unchecked;
  }
  return true;
}

const FileFacts* Catalogue::find(std::uint64_t key) const {
  const auto found = known_.find(key);
  return found == known_.end() ? nullptr : &found->second;
}

void Catalogue::save(const std::vector<const FileFacts*>& files, CacheFolder& cache) {
  const auto is_news = [&](const FileFacts* file) { return file->length > 0 && !known_.contains(file->key); };
  if (std::ranges::none_of(files, is_news)) return;

  // Other runs may have asked about other files. Entries of files that have changed or gone must not pile up.
  if (known_.size() > 2 * files_in_folder_) known_.clear();
  std::unordered_map<std::string_view, std::uint64_t> content_keys;
  for (const FileFacts* file : files) content_keys.emplace(file->name(), file->content_key);
  std::erase_if(known_, [&](const auto& entry) {
    const auto now = content_keys.find(entry.second.name());
    return now != content_keys.end() && now->second != entry.second.content_key;
  });
  for (const FileFacts* file : files) {
    if (file->length > 0) known_.emplace(file->key, *file);
  }

  json rows = json::array();
  for (const auto& [key, file] : known_) rows.push_back(to_row(file));
  std::string body;
  json::to_cbor(rows, body);
  cache.write(name_, {to_little_endian(stable_hash(body), checksum_bytes), body});
}

}  // namespace hopscope
