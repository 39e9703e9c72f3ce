#pragma once

#include <unordered_map>
#include <unordered_set>

#include "engine/platform/paths.hpp"
#include "engine/timeline/survey.hpp"

namespace hopscope {

/// What earlier runs have found out about one folder's files, and which side files the folder has now.
class Catalogue {
 public:
  /// Forgets all of it if the folder turns out to be another one in the same place, such as the next memory card.
  void load(const std::string& folder, const CacheFolder& cache);

  bool has_side_file(const std::filesystem::path& path) const { return side_files_.contains(path_text(path)); }
  /// Null where no file had this key.
  const FileFacts* find(std::uint64_t key) const;

  /// Adds these files, and writes the catalogue if any is new.
  void save(const std::vector<const FileFacts*>& files, CacheFolder& cache);

 private:
  bool is_of_this_folder(const std::string& folder) const;

  std::string name_;
  std::size_t files_in_folder_ = 0;
  std::unordered_set<std::string> side_files_;
  std::unordered_map<std::uint64_t, FileFacts> known_;  ///< Their paths are only the names.
};

}  // namespace hopscope
