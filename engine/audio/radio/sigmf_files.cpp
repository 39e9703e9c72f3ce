#include "engine/audio/radio/sigmf_files.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include "engine/audio/decoders/decoder.hpp"
#include "engine/base/limits.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope::radio {
namespace {
namespace fs = std::filesystem;

bool is_of_a_pair(const fs::path& path) {
  return path.extension() == ".sigmf-meta" || path.extension() == ".sigmf-data";
}

/// Where each ordinary file of a tar archive lies in it. Nothing is unpacked.
std::map<fs::path, Range> members_of(const Source& source) {
  constexpr std::size_t most_members = 100'000;
  constexpr std::size_t block_bytes = 4096;
  const std::unique_ptr<archive, decltype(&archive_read_free)> tar(archive_read_new(), archive_read_free);
  archive_read_support_format_tar(tar.get());
  if (archive_read_open_fd(tar.get(), source.file->descriptor(), block_bytes) != ARCHIVE_OK)
    source.refuse("it is not a plain tar archive; if it is compressed, unpack it first");

  std::map<fs::path, Range> members;
  archive_entry* entry = nullptr;
  // What comes before any damage, or before the end of a cut file, is still good.
  for (std::size_t count = 0; count < most_members; ++count) {
    throw_if_stopped(source.stop);
    const int status = archive_read_next_header(tar.get(), &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) break;
    const char* const name = archive_entry_pathname(entry);
    if (name == nullptr || archive_entry_filetype(entry) != AE_IFREG) continue;
    if (archive_entry_sparse_count(entry) > 0) source.refuse("it holds a sparse file; unpack it first");
    const std::int64_t first = archive_filter_bytes(tar.get(), 0);
    const std::int64_t size = std::clamp<std::int64_t>(archive_entry_size(entry), 0, source.range.end);
    members[fs::path(name).lexically_normal()] = source.range.within({first, first + size});
  }
  return members;
}

std::string text_of_meta(const Source& source) {
  if (source.range.size() > limits::max_sigmf_meta_bytes)
    source.refuse(fmt::format("SigMF metadata is limited to {} MiB", limits::max_sigmf_meta_bytes >> 20));
  return into_utf8(source.bytes(source.range.begin, source.range.size()));
}

Source whole_file(const fs::path& path, const std::stop_token& stop) {
  const auto file = std::make_shared<const File>(File::open(path));
  if (!file->is_regular()) throw FileError("open", file->name(), "it is not an ordinary file");
  return {file, {0, file->size()}, stop};
}

}  // namespace

bool has_sigmf_name(const fs::path& path) { return is_of_a_pair(path) || path.extension() == ".sigmf"; }

fs::path sigmf_meta_path(const fs::path& path) {
  return is_of_a_pair(path) ? fs::path(path).replace_extension(".sigmf-meta") : path;
}

fs::path sigmf_data_path(const fs::path& path) {
  return is_of_a_pair(path) ? fs::path(path).replace_extension(".sigmf-data") : path;
}

fs::path own_path_of(const fs::path& path) {
  std::error_code missing;
  const bool is_whole_pair =
      is_of_a_pair(path) && fs::exists(path, missing) && fs::exists(sigmf_data_path(path), missing);
  return is_whole_pair ? sigmf_data_path(path) : path;
}

SigmfFiles::SigmfFiles(const fs::path& path, int number, const std::stop_token& stop)
    : meta_path_(sigmf_meta_path(path)), meta_name_(meta_path_.string()), stop_(stop) {
  if (is_of_a_pair(path)) {
    if (std::error_code missing; path != meta_path_ && !fs::exists(meta_path_, missing)) {
      throw FileError("open", path.string(), fmt::format("'{}' is not beside it", meta_path_.filename().string()),
                      FileFault::headerless);
    }
    meta_ = text_of_meta(whole_file(meta_path_, stop));
    return;
  }

  const Source source = whole_file(path, stop);
  archive_ = source.file;
  members_ = members_of(source);
  for (const auto& [name, bytes] : members_) {
    // macOS adds a companion for each file.
    if (name.extension() != ".sigmf-meta" || path_text(name.filename()).starts_with("._")) continue;
    recordings_.push_back(to_utf8(name.stem().string()));
    if (std::ssize(recordings_) == number) meta_path_ = name;
  }
  if (recordings_.empty()) source.refuse("it holds no .sigmf-meta file, or is cut off before that");
  check_track(number, static_cast<int>(recordings_.size()));
  meta_ = text_of_meta({archive_, members_.at(meta_path_), stop});
}

std::optional<Source> SigmfFiles::data(const std::string& name) const {
  if (name.find_first_of("/\\") != std::string::npos)
    throw FileError("open", meta_name_, "its core:dataset must name a file in the same folder");
  const fs::path path = name.empty() ? sigmf_data_path(meta_path_) : meta_path_.parent_path() / name;
  if (archive_)
    return members_.contains(path) ? std::optional(Source{archive_, members_.at(path), stop_}) : std::nullopt;
  std::error_code missing;
  return fs::exists(path, missing) ? std::optional(whole_file(path, stop_)) : std::nullopt;
}

}  // namespace hopscope::radio
