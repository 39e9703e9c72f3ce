#include "engine/platform/output_file.hpp"

#include <cstdio>

namespace hopscope {
namespace fs = std::filesystem;

void OutputFile::append(const void* data, std::size_t bytes) {
  file_->write(size_, data, static_cast<std::int64_t>(bytes));
  size_ += static_cast<std::int64_t>(bytes);
}

void OutputFile::copy_to_standard_output() const {
  constexpr std::int64_t block_bytes = 1 << 20;
  for (std::int64_t offset = 0; offset < file_->size(); offset += block_bytes) {
    const std::string block = file_->read_text(offset, block_bytes);
    if (std::fwrite(block.data(), 1, block.size(), stdout) != block.size()) throw_errno("write", "standard output");
  }
}

void save_text(const fs::path& path, std::string_view text) {
  OutputFile output(path);
  output.append(text);
  output.commit(OutputFile::Durability::synced);
}

void refuse_overwriting(const fs::path& input, const fs::path& output) {
  std::error_code missing;
  if (!is_standard_output(output) && fs::equivalent(input, output, missing))
    throw FileError("write", output.string(), "it is also an input");
}

}  // namespace hopscope
