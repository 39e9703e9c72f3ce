#include "engine/platform/file_lock.hpp"

#include <fmt/core.h>

#include <thread>

#include "engine/base/hash.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::milliseconds retry_pause{2};

/// Named by a hash, since the guarded file's name may already be as long as a name can be.
fs::path lock_path_for(const fs::path& guarded) {
  const fs::path target = resolved_path(guarded);
  return target.parent_path() / fmt::format(".hopscope-{:016x}.lock", stable_hash(target.filename().string()));
}

}  // namespace

FileLock::FileLock(const fs::path& guarded, const std::stop_token& stop, std::chrono::milliseconds patience)
    : path_(lock_path_for(guarded)) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!try_lock(guarded)) {
    throw_if_stopped(stop);
    if (std::chrono::steady_clock::now() > deadline) {
      throw FileError("write", guarded.string(), "another Hopscope keeps it locked");
    }
    std::this_thread::sleep_for(retry_pause);
  }
}

}  // namespace hopscope
