#pragma once

#include <set>

#include "engine/labels/label.hpp"

namespace hopscope {

/// Whether a column of this name holds a file's name or folder.
bool names_file(std::string_view column);

/// With slashes, in lower case, and without the extension, since recordings are often converted after they were
/// labelled.
std::string comparable_path(std::string_view path);
inline std::string_view name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// The columns of a table that say which file each row is in.
class FileColumns {
 public:
  /// They are known by their names, or else by holding files' names. `recording_names` are comparable ones.
  explicit FileColumns(const LabelSet& set, const std::set<std::string>& recording_names = {});

  /// As the row gives it, with its folders. Empty where it names none.
  std::string path_of(const Label& label) const;

 private:
  std::vector<std::string> folders_;  ///< From the top down.
  std::vector<std::string> files_;    ///< Those likeliest to hold the whole path come first.
};

}  // namespace hopscope
