#include "engine/timeline/cache_folder.hpp"

#include <algorithm>
#include <mutex>
#include <random>

#include "engine/base/text.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/folders.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

/// All that is ours lies in here, so that trimming cannot touch anything else in a folder that the user names.
/// The number is the version of all formats in it.
constexpr const char* own_folder = "summaries-1";
/// The folder is measured each time that this share of the bound has been written.
constexpr std::int64_t looks_per_bound = 16;

std::int64_t chosen_bound_bytes() {
  const char* text = std::getenv("HOPSCOPE_CACHE_MB");
  return std::llround(1e6 * std::clamp(to_number(text != nullptr ? text : "").value_or(10'000), 0.01, 1e12));
}

/// Many short runs then take their turn at measuring as often as one long run would.
std::int64_t random_start(std::int64_t bound_bytes) {
  std::random_device device;
  return std::uniform_int_distribution<std::int64_t>(0, bound_bytes / looks_per_bound)(device);
}

}  // namespace

CacheFolder::CacheFolder(const fs::path& root)
    : root_((root.empty() ? user_folder(UserFolder::cache) : root) / own_folder),
      bound_bytes_(chosen_bound_bytes()),
      written_bytes_(random_start(bound_bytes_)) {}

std::optional<File> CacheFolder::open(const std::string& name) const {
  return File::open_if_there(path_text(root_) + '/' + name);
}

bool CacheFolder::write(const std::string& name, std::initializer_list<std::string_view> pieces) {
  const fs::path path = root_ / name;
  std::int64_t bytes = 0;
  try {
    std::error_code reported_by_writing;
    make_folders(path.parent_path(), reported_by_writing);
    OutputFile output(path);
    for (const std::string_view piece : pieces) {
      output.append(piece);
      bytes += std::ssize(piece);
    }
    output.commit();
  } catch (const FileError& error) {
    const std::scoped_lock lock(mutex_);
    if (problem_.empty())
      problem_ = FileError("write to the cache", root_.parent_path().string(), error.cause()).what();
    return false;
  }

  const std::int64_t step_bytes = bound_bytes_ / looks_per_bound;
  const std::int64_t before = written_bytes_.fetch_add(bytes);
  if (before / step_bytes != (before + bytes) / step_bytes) trim();
  return true;
}

std::string CacheFolder::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

void CacheFolder::trim() const {
  struct Entry {
    std::int64_t used_ns;
    std::int64_t bytes;
    std::string path;
  };

  std::vector<Entry> entries;
  std::int64_t total_bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root_, fs::directory_options::skip_permission_denied, error), end;
       !error && entry != end; entry.increment(error)) {
    const FileStamp stamp = FileStamp::of(entry->path());
    if (std::error_code gone; !stamp.exists || entry->is_symlink(gone)) continue;
    entries.push_back({std::max(stamp.read_ns, stamp.modified_ns), stamp.size_bytes, path_text(entry->path())});
    total_bytes += stamp.size_bytes;
  }

  // Room is made for what will be written until the next look.
  const std::int64_t target_bytes = bound_bytes_ - 2 * (bound_bytes_ / looks_per_bound);
  std::ranges::sort(entries, {}, &Entry::used_ns);
  for (auto entry = entries.begin(); entry != entries.end() && total_bytes > target_bytes; ++entry) {
    fs::remove(entry->path, error);
    total_bytes -= entry->bytes;
  }
}

}  // namespace hopscope
