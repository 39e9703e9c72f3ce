#include "engine/base/file_stamp.hpp"

#include <sys/stat.h>

#include "engine/base/file.hpp"
#include "engine/base/hash.hpp"

namespace hopscope {

FileStamp FileStamp::of(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {.exists = true,
          .inode = status.st_ino,
          .size_bytes = status.st_size,
          .modified_ns = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec,
          .changed_ns = status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

std::uint64_t content_key_of(const std::filesystem::path& path) {
  constexpr std::int64_t blocks = 8;
  constexpr std::int64_t block_bytes = 4096;
  const File file = File::open(path);
  const std::int64_t size_bytes = file.size();

  // The first block is at the start and the last at the end, where recorders put their stamps.
  std::uint64_t key = stable_hash(std::to_string(size_bytes));
  for (std::int64_t block = 0; block < blocks; ++block) {
    const std::int64_t offset = std::max<std::int64_t>(0, size_bytes - block_bytes) * block / (blocks - 1);
    key = stable_hash(file.read_text(offset, block_bytes), key);
  }
  return key;
}

}  // namespace hopscope
