#pragma once

#include "engine/platform/file.hpp"

namespace hopscope {

/// Keeps hold of a file or a folder, to find it again after it has been renamed or moved within its file system.
class FileTracker {
 public:
  /// Never throws.
  explicit FileTracker(std::filesystem::path path);

  const std::filesystem::path& first_path() const { return first_path_; }
  /// Nothing once it has been removed.
  std::optional<std::filesystem::path> path_now() const;

 private:
  std::filesystem::path first_path_;
  Descriptor descriptor_;
};

}  // namespace hopscope
