#pragma once

#include <atomic>
#include <filesystem>
#include <optional>

#include "engine/platform/file.hpp"

namespace hopscope {

/// Files that can be made again, shared with other processes and machines. Each appears whole or not at all, so it
/// needs no lock. Any thread may call, and nothing here throws for a failure of the disk.
class CacheFolder {
 public:
  /// $XDG_CACHE_HOME/hopscope for an empty path. The bound is $HOPSCOPE_CACHE_MB, or 10 GB.
  explicit CacheFolder(const std::filesystem::path& root);

  /// Names are relative, and may have folders.
  std::optional<File> open(const std::string& name) const;
  /// False where that cannot be done. Now and then it removes the files longest unused, to keep the bound.
  bool write(const std::string& name, std::initializer_list<std::string_view> pieces);

  /// Whether this object alone has written more than the bound, and so has had to remove some of that again.
  bool has_overflowed() const { return written_bytes_ > bound_bytes_; }
  /// Why the first write that failed did so, as a sentence; empty while none has.
  std::string problem() const;

 private:
  void trim() const;

  std::filesystem::path root_;
  std::int64_t bound_bytes_;
  std::atomic<std::int64_t> written_bytes_;
  mutable std::mutex mutex_;
  std::string problem_;
};

}  // namespace hopscope
