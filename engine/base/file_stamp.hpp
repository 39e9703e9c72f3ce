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

  /// Never throws.
  static FileStamp of(const std::filesystem::path& path);
  bool operator==(const FileStamp&) const = default;
};

}  // namespace hopscope
