#pragma once

#include <map>
#include <mutex>
#include <set>

#include "engine/audio/input_spec.hpp"
#include "engine/document/edit.hpp"
#include "engine/platform/file_stamp.hpp"

namespace hopscope {

/// The reviews that release 0.2.0 left in the user's data folder, shared out among the recordings that they speak of.
/// Any thread may call, and nothing throws.
class OldReviews {
 public:
  /// What one review says of one recording.
  struct Part {
    std::filesystem::path file;  ///< The review's.
    std::string recording_key;
    StoredReview review;
    std::vector<Label> verdicts;

    /// Empty once the labels have the review. `are_stored` says whether they have come from a file.
    Edit edit_for(const LabelList& labels, bool are_stored, std::string_view recording_name) const;
  };

  /// The files are read again only if they have changed.
  static std::shared_ptr<OldReviews> load();

  bool empty() const { return parts_.empty(); }
  std::vector<Part> parts_of(const InputSpec& recording) const;
  /// A sentence for each file that could not be read.
  const Warnings& problems() const { return problems_; }

  /// Call once a part is safely stored. When all of a review's are, its file is renamed to "….migrated".
  void note_stored(const Part& part);

 private:
  void read(const std::filesystem::path& file);

  std::map<std::filesystem::path, FileStamp> stamps_;
  std::multimap<std::string, Part> parts_;  ///< By their recording_key.
  Warnings problems_;
  std::mutex mutex_;
  std::map<std::filesystem::path, std::set<std::string>> unstored_keys_;  ///< By review file.
};

}  // namespace hopscope
