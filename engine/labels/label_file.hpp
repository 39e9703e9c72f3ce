#pragma once

#include <filesystem>

#include "engine/audio/input.hpp"
#include "engine/base/errors.hpp"
#include "engine/labels/label.hpp"

/// Hopscope's own label file, and where it is kept. docs/formats.md describes it.
namespace hopscope {

constexpr int label_file_version = 1;

std::string format_label_file(const LabelSet& set);
/// Throws FileError for a damaged file or one from a newer version.
LabelSet parse_label_file(std::string_view text, const std::string& file_name);

/// Keeps a recording's labels beside it or, where that folder cannot be written, in the user's own data folder.
class LabelHome {
 public:
  explicit LabelHome(const InputSpec& recording);

  /// The newer of the two files. Never throws: a damaged file is kept aside, and one that cannot be used is never
  /// written over.
  LabelSet load(Warnings& warnings);
  /// Throws FileError where neither place can be written.
  void save(const LabelSet& set, Warnings& warnings);
  /// The file last loaded or saved; empty while there is none.
  const std::filesystem::path& current() const { return current_; }

 private:
  std::vector<std::filesystem::path> places_;  ///< In order of preference.
  std::filesystem::path fallback_;
  std::filesystem::path current_;
};

}  // namespace hopscope
