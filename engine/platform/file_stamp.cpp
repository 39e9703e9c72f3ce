#include "engine/platform/file_stamp.hpp"

#include <algorithm>

#include "engine/base/hash.hpp"
#include "engine/platform/file.hpp"

namespace hopscope {

static std::uint64_t key_of_blocks(const File& file, std::int64_t blocks, std::int64_t block_bytes) {
  const std::int64_t size_bytes = file.size();

  // The first block is at the start and the last at the end, where recorders put their stamps.
  std::uint64_t key = stable_hash(std::to_string(size_bytes));
  for (std::int64_t block = 0; block < blocks; ++block) {
    const std::int64_t offset = std::max<std::int64_t>(0, size_bytes - block_bytes) * block / (blocks - 1);
    key = stable_hash(file.read_text(offset, block_bytes), key);
  }
  return key;
}

std::uint64_t content_key_of(const std::filesystem::path& path) { return key_of_blocks(File::open(path), 8, 4096); }

std::uint64_t thorough_content_key_of(const std::filesystem::path& path) {
  constexpr std::int64_t block_bytes = 1 << 18;
  const File file = File::open(path);
  return key_of_blocks(file, std::min<std::int64_t>(64, file.size() / block_bytes + 2), block_bytes);
}

}  // namespace hopscope
