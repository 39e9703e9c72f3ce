#pragma once

#include <cstdint>
#include <filesystem>

namespace hopscope {

/// A cheap way to notice that a file has changed. Equal stamps do not prove that it has not: some file systems keep
/// times only to the second.
struct FileStamp {
  bool exists = false;  ///< As an ordinary file.
  std::uint64_t inode = 0;
  std::int64_t size_bytes = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;  ///< Of its content or its entry. Unlike modified_ns, no program can set it back.

  std::int64_t read_ns = 0;  ///< Most systems bring it up to date only once a day.

  /// Never throws.
  static FileStamp of(const std::filesystem::path& path);
  /// A new owner or mode is no change.
  bool operator==(const FileStamp& other) const {
    return exists == other.exists && inode == other.inode && size_bytes == other.size_bytes &&
           modified_ns == other.modified_ns;
  }
};

/// The number that a file or a folder keeps when it is renamed. 0 where it is missing.
std::uint64_t inode_of(const std::filesystem::path& path);

/// Tells files apart by their size and by samples of their content, wherever they lie and whatever they are called.
/// It names stored files, so it must never change. Throws FileError.
std::uint64_t content_key_of(const std::filesystem::path& path);

/// The same from up to 16 MB, and so from every byte of a short file. It too must never change.
std::uint64_t thorough_content_key_of(const std::filesystem::path& path);

}  // namespace hopscope
