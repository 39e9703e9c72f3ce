#include "engine/keeping/side_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <map>
#include <mutex>

#include "engine/base/errors.hpp"
#include "engine/base/hash.hpp"
#include "engine/platform/file_lock.hpp"
#include "engine/platform/folders.hpp"
#include "engine/platform/paths.hpp"
#include "engine/platform/process_mutex.hpp"
#include "engine/platform/shortcut.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view side_file_mark = ".hopscope-";

SideFileListing read_listing(const fs::path& folder) {
  SideFileListing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string& path = path_text(entry->path());
    if (!path.ends_with(".json")) continue;
    const std::string name = entry->path().filename().string();
    if (name.find(side_file_mark) != std::string::npos) listing.names.insert(name);
  }
  for (const std::string& name : listing.names) {
    if (!is_taken(folder / name.substr(0, name.rfind(side_file_mark)))) listing.strays.push_back(name);
  }
  return listing;
}

/// Whether a later change of the folder is sure to give it another time.
bool is_settled(fs::file_time_type changed) {
  using namespace std::chrono_literals;
  const bool has_whole_seconds = changed.time_since_epoch() % 1s == 0s;  // FAT keeps times to two seconds.
  return std::chrono::abs(fs::file_time_type::clock::now() - changed) > (has_whole_seconds ? 2500ms : 25ms);
}

std::string key_text(std::uint64_t key) { return fmt::format("{:016x}", key); }

/// It has a link for each side file that this machine has written, named by the recording's quick key.
fs::path remembered_folder() { return user_folder(UserFolder::cache) / "side-files"; }

/// A recording that is moved about may leave more than one stray behind.
std::vector<fs::path> links_for(std::uint64_t quick_key, const char* suffix) {
  std::vector<fs::path> links;
  for (const int number : {1, 2, 3})
    links.push_back(remembered_folder() / fmt::format("{}-{}{}", key_text(quick_key), number, suffix));
  return links;
}

bool has_lost_its_recording(const fs::path& side_file, std::string_view suffix) {
  const std::string& path = path_text(side_file);
  return path.ends_with(suffix) && !is_taken(path.substr(0, path.size() - suffix.size()));
}

}  // namespace

bool is_taken(const fs::path& path) {
  std::error_code unknown;
  return !path.empty() && fs::exists(fs::symlink_status(path, unknown));
}

void make_folder_for(const fs::path& path) {
  std::error_code reported_by_writing;
  make_folders(path.parent_path(), reported_by_writing);
}

bool move_side_file(const fs::path& from, const fs::path& to, const std::stop_token& stop) {
  try {
    const FileLock lock(to, stop);
    std::error_code error;
    if (is_taken(to)) return false;
    fs::rename(from, to, error);
    return !error;
  } catch (const FileError&) {
    return false;
  }
}

std::shared_ptr<const SideFileListing> SideFileListing::of(const fs::path& folder) {
  struct Remembered {
    fs::file_time_type changed;
    bool is_settled = false;
    std::shared_ptr<const SideFileListing> listing;
  };
  constexpr std::size_t most_folders = 50'000;
  static ProcessMutex mutex;
  static std::map<std::string, Remembered> all;

  std::error_code missing;
  Remembered now{.changed = fs::last_write_time(folder, missing)};
  std::unique_lock lock(mutex);
  const Remembered before = all[path_text(folder)];
  if (before.is_settled && before.changed == now.changed) return before.listing;
  lock.unlock();

  now.is_settled = missing || is_settled(now.changed);
  SideFileListing listing = read_listing(folder);
  const bool is_same = before.listing && before.changed == now.changed && before.listing->names == listing.names &&
                       before.listing->strays == listing.strays;
  now.listing = is_same ? before.listing : std::make_shared<const SideFileListing>(std::move(listing));
  lock.lock();
  if (all.size() > most_folders) all.clear();
  return (all[path_text(folder)] = now).listing;
}

fs::path SideFileKind::home_of(const fs::path& recording) const { return fs::path(recording) += suffix; }

std::vector<fs::path> SideFileKind::strays_of(RecordingPlace& recording) const {
  const fs::path folder = recording.path().parent_path();
  const auto listing = SideFileListing::of(folder);
  std::vector<fs::path> candidates;
  for (const std::string& name : listing->strays) candidates.push_back(folder / name);
  for (const fs::path& link : links_for(recording.quick_key(), suffix)) candidates.push_back(target_of(link));

  std::vector<fs::path> strays;
  for (const fs::path& path : candidates) {
    const auto owner = has_lost_its_recording(path, suffix) ? Owner::named_in(path) : std::nullopt;
    if (!owner || owner->quick_key != recording.quick_key() || !owner->has_content_of(recording.owner())) continue;
    // A copy that has lain under its own name all along is not the file that was renamed.
    const FileStamp stamp = FileStamp::of(recording.path());
    const bool may_be_renamed = stamp.inode == owner->inode || stamp.changed_ns >= FileStamp::of(path).modified_ns;
    const bool is_its_own = may_be_renamed || owner->name == recording.path().filename();
    if (is_its_own && std::ranges::count(strays, path) == 0) strays.push_back(path);
  }
  return strays;
}

void SideFileKind::remember_home(const RecordingPlace& recording) const {
  const fs::path home = home_of(recording.path());
  const std::vector<fs::path> links = links_for(recording.quick_key(), suffix);
  if (std::ranges::any_of(links, [&](const fs::path& link) { return target_of(link) == home; })) return;
  const auto free = std::ranges::find_if_not(links, [this](const fs::path& link) {
    return is_taken(target_of(link)) && has_lost_its_recording(target_of(link), suffix);
  });
  if (free == links.end()) return;

  make_folder_for(*free);
  make_shortcut(*free, home);
}

fs::path SideFileKind::waiting_folder() const { return user_folder(UserFolder::data) / waiting_subfolder; }

fs::path SideFileKind::waiting_path_for(const Owner& owner) const {
  const std::uint64_t rest = stable_hash(owner.name, stable_hash(key_text(owner.thorough_key)));
  return waiting_folder() / fmt::format("{}-{}{}", key_text(owner.quick_key), key_text(rest), suffix);
}

std::vector<fs::path> SideFileKind::waiting_candidates(std::uint64_t quick_key) const {
  const fs::path folder = waiting_folder();
  const auto listing = SideFileListing::of(folder);
  const std::string lead = key_text(quick_key) + '-';
  std::vector<fs::path> paths;
  for (auto name = listing->names.lower_bound(lead); name != listing->names.end() && name->starts_with(lead); ++name)
    paths.push_back(folder / *name);
  return paths;
}

std::vector<fs::path> SideFileKind::waiting_for(RecordingPlace& recording) const {
  std::vector<fs::path> paths = waiting_candidates(recording.quick_key());
  std::erase_if(paths, [&](const fs::path& path) {
    const auto owner = Owner::named_in(path);
    if (!owner) return path != waiting_path_for(recording.owner());
    if (!owner->has_content_of(recording.owner())) return true;

    // Of two copies in one folder, the one that was edited gets the edits.
    const fs::path namesake = recording.path().parent_path() / owner->name;
    return recording.status() == RecordingPlace::Status::here && namesake != recording.path() &&
           RecordingPlace(namesake, {}).quick_key() == owner->quick_key;
  });
  return paths;
}

std::unordered_set<std::uint64_t> SideFileKind::keys_kept_elsewhere(const std::set<std::string>& folders) const {
  std::unordered_set<std::uint64_t> keys;
  for (const fs::path& folder : {waiting_folder(), remembered_folder()}) {
    const auto listing = SideFileListing::of(folder);
    for (const std::string& name : listing->names) {
      std::uint64_t key = 0;
      std::from_chars(name.data(), name.data() + name.size(), key, 16);
      if (name.ends_with(suffix)) keys.insert(key);
    }
  }
  for (const fs::path folder : folders) {
    const auto listing = SideFileListing::of(folder);
    for (const std::string& name : listing->strays) {
      if (const auto owner = name.ends_with(suffix) ? Owner::named_in(folder / name) : std::nullopt)
        keys.insert(owner->quick_key);
    }
  }
  return keys;
}

}  // namespace hopscope
