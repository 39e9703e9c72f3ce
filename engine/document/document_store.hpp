#pragma once

#include <list>
#include <set>

#include "engine/audio/input.hpp"
#include "engine/document/label_keeper.hpp"
#include "engine/document/old_reviews.hpp"
#include "engine/document/stored_file.hpp"
#include "engine/keeping/side_files.hpp"

namespace hopscope {

/// One recording's labels, verdicts, tiers and reviews on disk. side_files.hpp says where they can lie.
///
/// Every write locks, rereads and merges, and a file that cannot be read is never replaced: it may still be being
/// copied. Edits that cannot go home wait in the data folder, tied to the recording's content, and merge back as soon
/// as they can.
class DocumentStore final : public LabelKeeper {
 public:
  /// What a timeline knows already.
  struct Known {
    RecordingPlace::Known place;
    std::shared_ptr<OldReviews> old_reviews;
  };

  /// Touches no file. The info gives the labels' time base, and markers that are the labels until any are stored.
  explicit DocumentStore(InputSpec recording, Access access = Access::read_write, const FileInfo& info = {},
                         Known known = {});

  Synced sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop = {},
              const Progress& progress = {}) override;
  bool may_have_news() override;

  /// Frees a file descriptor until the next edit. See RecordingPlace::track.
  void stop_tracking();

 private:
  /// One call of sync.
  struct Round {
    const Edit edit;
    const std::stop_token& stop;
    const Progress& progress;
    Synced result = {};
  };
  enum class Found { nothing, labels, unusable };

  void open(Round& round);
  /// Points home_ at the file that holds the recording's labels now.
  void find_home(Round& round);
  void bring_home_to_recording(Round& round);
  /// Whether a file is this recording's, though the recording is not beside it.
  bool is_ours(const std::filesystem::path& label_file) const;
  bool is_recording_here() const { return !place_ || place_->status() == RecordingPlace::Status::here; }

  // Each merges the round's edits with all that is stored. The first two throw FileError where they cannot write.
  void write_home(Round& round);
  void write_waiting(Round& round, const std::string& home_problem);
  void only_look(Round& round);

  /// Call under the lock of the waiting files, unless nothing is to be written.
  void read_waiting(Round& round);
  std::filesystem::path waiting_lock_path() const;
  /// Never changes the file, and makes a warning of any trouble.
  Found look_at_home(Round& round);
  /// What the waiting edits apply to.
  LabelSnapshot labels_at_home(Found in_home, const Edit& edit) const;
  /// Those labels, with all other edits replayed on them.
  LabelSnapshot merged(LabelSnapshot labels, Round& round) const;
  std::vector<LabelChange> changes_of_lost_labels(const Edit& edit, const LabelList& at_home) const;
  /// `before` is what labels_at_home gave.
  LabelFile new_home_file(Found in_home, const LabelList& before, const Edit& edit, const LabelSnapshot& labels);
  void finish_migration();

  InputSpec recording_;
  Access access_;
  TimeBase time_base_;
  Known known_;
  bool is_open_ = false;
  std::optional<RecordingPlace> place_;  ///< Of a file, once it is open.

  StoredFile home_;
  bool is_home_unusable_ = false;
  bool has_followed_ = false;
  /// Left behind by a recording that has moved to where it had other labels already.
  std::vector<StoredFile> former_homes_;
  std::list<StoredFile> waiting_;
  std::vector<std::filesystem::path> waiting_candidates_;  ///< As of the last reading.
  std::vector<OldReviews::Part> old_reviews_;              ///< Until they are stored.
  std::set<std::string> told_;
};

}  // namespace hopscope
