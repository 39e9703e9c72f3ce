#include "engine/platform/file.hpp"

#include <cerrno>

#include "engine/base/text.hpp"

namespace hopscope {

void File::read_exactly(std::int64_t offset, void* data, std::int64_t bytes) const {
  if (read_some(offset, data, bytes) < bytes) throw FileError("read", name_, "it was cut short while it was open");
}

std::string File::read_text(std::int64_t offset, std::int64_t max_bytes) const {
  std::string text(max_bytes, '\0');
  text.resize(read_some(offset, text.data(), max_bytes));
  return text;
}

std::string File::read_all(const std::stop_token& stop) const {
  constexpr std::int64_t block_bytes = 1 << 18;
  std::string text;
  const std::int64_t size_bytes = size();  // A device such as /dev/zero has none, and no end either.
  text.reserve(size_bytes);
  while (true) {
    throw_if_stopped(stop);
    const std::string block = read_text(std::ssize(text), std::min(block_bytes, size_bytes - std::ssize(text)));
    if (block.empty()) return text;
    text += block;
  }
}

void throw_errno(std::string_view verb, std::string_view name) {
  const int code = errno;
  throw FileError(verb, name, to_lower(std::generic_category().message(code)),
                  code == ENOENT || code == ENOTDIR ? FileFault::missing : FileFault::other);
}

}  // namespace hopscope
