#pragma once

#include <set>
#include <unordered_set>
#include <vector>

#include "engine/keeping/recording_place.hpp"

/// Finds the files that hold what users have added to recordings. Such a file lies in one of three ways:
/// - at *home*, beside its recording and named after it;
/// - as a *stray*, where its recording was before that was renamed or moved;
/// - *waiting* in the user's data folder, with edits that could not be written at home.
namespace hopscope {

/// The names of a folder's side files. Listings are remembered, so asking again costs one stat.
struct SideFileListing {
  std::set<std::string, std::less<>> names;
  std::vector<std::string> strays;  ///< Those among them whose recording is not in the folder.

  /// Gives the same pointer for as long as the folder is unchanged. Never throws, and any thread may call.
  static std::shared_ptr<const SideFileListing> of(const std::filesystem::path& folder);
};

/// One kind of side file. Nothing here throws.
struct SideFileKind {
  const char* suffix;
  const char* waiting_subfolder;

  std::filesystem::path home_of(const std::filesystem::path& recording) const;

  /// In the recording's folder, and wherever this machine last saw its side file.
  std::vector<std::filesystem::path> strays_of(RecordingPlace& recording) const;
  /// So that it can be found as a stray from another folder.
  void remember_home(const RecordingPlace& recording) const;

  std::filesystem::path waiting_folder() const;
  std::filesystem::path waiting_path_for(const Owner& owner) const;
  /// Those that may be this recording's, going by their names alone.
  std::vector<std::filesystem::path> waiting_candidates(std::uint64_t quick_key) const;
  std::vector<std::filesystem::path> waiting_for(RecordingPlace& recording) const;

  /// The quick keys of all recordings that may have a waiting file, or a stray in these folders or elsewhere.
  std::unordered_set<std::uint64_t> keys_kept_elsewhere(const std::set<std::string>& folders) const;
};

inline constexpr SideFileKind label_files{".hopscope-labels.json", "labels"};
inline constexpr SideFileKind note_files{".hopscope-notes.json", "notes"};

/// Also true of a link that leads nowhere.
bool is_taken(const std::filesystem::path& path);

/// Gives a side file a new name, under the lock of that name and unless it is taken. Throws only Cancelled.
bool move_side_file(const std::filesystem::path& from, const std::filesystem::path& to, const std::stop_token& stop);

/// The data folder is made on demand. A recording's folder never is.
void make_folder_for(const std::filesystem::path& path);

}  // namespace hopscope
