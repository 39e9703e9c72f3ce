#pragma once

#include <set>

#include "engine/document/edit.hpp"
#include "engine/document/label_keeper.hpp"
#include "engine/document/label_places.hpp"
#include "engine/document/stored_file.hpp"

namespace hopscope {

/// One recording's labels on disk.
///
/// Every write locks, rereads and merges, and a file that could not be read is never replaced. Edits that cannot go
/// into the home file wait in the refuge, and merge back as soon as they can.
class DocumentStore final : public LabelKeeper {
 public:
  /// Touches no file. The info gives the labels' time base, and markers that are the labels until any are stored.
  explicit DocumentStore(InputSpec recording, Access access = Access::read_write, const FileInfo& info = {});

  Synced sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop = {},
              const Progress& progress = {}) override;
  bool may_have_news() const override;

 private:
  /// One call of sync.
  struct Round {
    const Edit edit;
    const std::stop_token& stop;
    const Progress& progress;
    Synced result = {};
  };
  enum class Found { nothing, labels, unusable };

  void follow_recording(Round& round);
  /// Merges the round's edits and the refuge's into the home file. Throws FileError where that cannot be done.
  void write_home(Round& round);
  /// Merges the round's edits into the refuge. Likewise.
  void write_refuge(Round& round, const std::string& home_problem);
  void only_look(Round& round);

  /// What the refuge's edits apply to.
  LabelSnapshot home_labels(Found in_home, Found in_refuge) const;
  /// Those labels, with the refuge's edits and then the round's replayed on them.
  LabelSnapshot merged(LabelSnapshot home, Found in_refuge, Round& round) const;

  /// Only under the file's lock. A damaged file is renamed, and counts as none. Throws FileError for other trouble.
  static Found reread_for_writing(StoredFile& file, Round& round);
  /// Never changes the file, and makes a warning of any trouble.
  static Found look_at(StoredFile& file, Round& round);

  InputSpec recording_;
  Access access_;
  StoredFile home_;
  StoredFile refuge_;
  std::optional<FileTracker> tracker_;  ///< From the first sync on.
  std::set<std::string> told_;
};

}  // namespace hopscope
