#include "engine/keeping/recording_place.hpp"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "engine/audio/folder.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/hash.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;

/// The file may since have grown past `size_bytes`.
std::uint64_t key_of_middle(const fs::path& path, std::int64_t size_bytes) {
  constexpr std::int64_t block_bytes = 4096;
  const File file = File::open(path);
  std::uint64_t key = hash_of_nothing;
  for (const std::int64_t quarter : {1, 2, 3})
    key = stable_hash(file.read_text(size_bytes * quarter / 4, std::min(block_bytes, size_bytes / 4)), key);
  return key;
}

bool is_untouched(const FileStamp& now, const FileStamp& before) {
  return now == before && now.changed_ns == before.changed_ns;
}

}  // namespace

std::string Owner::text() const {
  return fmt::format("{:016x}-{:016x}-{:016x}-{}", quick_key, thorough_key, inode, name);
}

std::optional<Owner> Owner::named_in(const fs::path& side_file) {
  constexpr std::int64_t head_bytes = 8192;
  constexpr std::string_view lead = "\n  \"recording\": ";
  constexpr std::size_t key_digits = 16;
  try {
    const std::string head = File::open(side_file).read_text(0, head_bytes);
    const std::size_t at = head.find(lead);
    if (at == std::string::npos) return std::nullopt;
    const std::size_t first = at + lead.size();
    const auto text = nlohmann::json::parse(head.substr(first, head.find(",\n", first) - first)).get<std::string>();

    Owner owner{.name = text.substr(3 * (key_digits + 1))};
    const char* digits = text.data();
    for (std::uint64_t* number : {&owner.quick_key, &owner.thorough_key, &owner.inode}) {
      std::from_chars(digits, digits + key_digits, *number, 16);
      digits += key_digits + 1;
    }
    return owner;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

RecordingPlace::RecordingPlace(fs::path path, Known known)
    : first_path_(path), path_(std::move(path)), folder_(std::move(known.folder)) {
  owner_.quick_key = known.quick_key.value_or(0);
  if (known.quick_key && !known.is_fresh) {
    look();
    return;
  }
  stamp_ = FileStamp::of(path_);
  inode_ = stamp_.inode;
  status_ = stamp_.exists ? Status::here : Status::missing;
  if (!known.quick_key) take_content_of(path_);
}

void RecordingPlace::take_content_of(const fs::path& path) {
  try {
    const std::int64_t size_bytes = FileStamp::of(path).size_bytes;
    middle_ = {size_bytes, key_of_middle(path, size_bytes)};
    owner_ = {.quick_key = content_key_of(path)};
  } catch (const FileError&) {
    middle_.reset();
  }
}

bool RecordingPlace::is_recording_at(const fs::path& path) {
  try {
    if (content_key_of(path) == owner_.quick_key)
      return owner_.thorough_key == 0 || thorough_content_key_of(path) == owner_.thorough_key;

    const bool has_grown_or_new_tags =
        middle_ && FileStamp::of(path).inode == inode_ && key_of_middle(path, middle_->size_bytes) == middle_->key;
    if (has_grown_or_new_tags) take_content_of(path);
    return has_grown_or_new_tags;
  } catch (const FileError&) {
    return false;
  }
}

std::optional<fs::path> RecordingPlace::search() {
  std::vector<fs::path> candidates;
  if (const auto tracked = tracker_ ? tracker_->path_now() : std::nullopt) candidates.push_back(*tracked);
  if (const auto folder = folder_ ? folder_->path_now() : std::nullopt) {
    for (const fs::path& known : {path_, first_path_})
      candidates.push_back(absolute_path(*folder / known.lexically_relative(folder_->first_path())));
  }
  candidates.push_back(first_path_);

  // Measured data has extensions that other files have too.
  const auto has_likely_name = [this](const fs::path& path) {
    return has_recording_name(path_text(path)) || (path_.has_extension() && path.extension() == path_.extension());
  };
  const auto is_new_place = [&](const fs::path& path) {
    // An editor may rename the old version to a backup and write a new one. The labels then stay with the name.
    const bool is_backup = stamp_.exists && !has_likely_name(path);
    return path != path_ && !is_backup && is_recording_at(path);
  };
  if (const auto found = std::ranges::find_if(candidates, is_new_place); found != candidates.end()) return *found;

  std::error_code error;
  for (fs::directory_iterator entry(path_.parent_path(), error), end; inode_ != 0 && !error && entry != end;
       entry.increment(error)) {
    const fs::path& path = entry->path();
    if (has_likely_name(path) && FileStamp::of(path).inode == inode_ && is_new_place(path)) return path;
  }
  return std::nullopt;
}

bool RecordingPlace::may_have_changed() const { return !is_untouched(FileStamp::of(path_), stamp_); }

RecordingPlace::Status RecordingPlace::look() {
  const bool was_untouched = stamp_.exists && !may_have_changed();
  if (was_untouched && status_ == Status::here) return status_;

  stamp_ = FileStamp::of(path_);
  status_ = stamp_.exists ? Status::replaced : Status::missing;
  if (was_untouched || !stamp_.exists || !is_recording_at(path_)) {
    const auto found = search();
    if (!found) return status_;
    path_ = *found;
    stamp_ = FileStamp::of(path_);
  }
  if (std::exchange(inode_, stamp_.inode) != stamp_.inode && tracker_) tracker_.emplace(path_);
  return status_ = Status::here;
}

const Owner& RecordingPlace::owner() {
  owner_.inode = inode_;
  owner_.name = path_.filename().string();
  if (owner_.thorough_key != 0 || status_ != Status::here || may_have_changed()) return owner_;
  try {
    owner_.thorough_key = thorough_content_key_of(path_);
    if (!middle_) middle_ = {stamp_.size_bytes, key_of_middle(path_, stamp_.size_bytes)};
  } catch (const FileError&) {
    // The quick key must do.
  }
  return owner_;
}

void RecordingPlace::track() {
  if (!tracker_ && status_ == Status::here) tracker_.emplace(path_);
}

}  // namespace hopscope
