#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "engine/platform/file.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {

inline bool is_standard_output(const std::filesystem::path& path) { return path == "-"; }

/// An output that appears whole or not at all; "-" is standard output.
/// Until commit() it has no name, or a hidden one, and an older file at the path stays as it is.
class OutputFile {
 public:
  /// Throws FileError at once where the path cannot be written.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void append(const void* data, std::size_t bytes);
  void append(std::string_view text) { append(text.data(), text.size()); }
  const File& file() const { return *file_; }

  /// `synced` also survives a power cut, at the price of waiting for the disk.
  enum class Durability { cached, synced };
  void commit(Durability durability = Durability::cached);

 private:
  void take_name();
  void copy_to_standard_output() const;

  std::filesystem::path target_;
  std::filesystem::path hidden_;
  bool has_hidden_name_ = false;
  std::optional<File> file_;
  std::int64_t size_ = 0;
};

/// Makes the names that a folder holds survive a power cut. Throws FileError.
void sync_folder(const std::filesystem::path& folder);

/// Replaces a small file that holds users' work, durably.
void save_text(const std::filesystem::path& path, std::string_view text);

/// Throws FileError where writing `output` would replace `input`, under any of its names.
void refuse_overwriting(const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace hopscope
