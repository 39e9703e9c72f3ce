#pragma once

#include <deque>
#include <unordered_map>

#include "engine/document/document_store.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

/// The labels of all a timeline's files as one list, in the timeline's seconds. It stores nothing itself: each label
/// belongs to one file, in that file's time, and that file's DocumentStore keeps it as if the file were open alone.
class TimelineStore final : public LabelKeeper {
 public:
  /// Touches no file.
  TimelineStore(const Input& input, Access access);

  /// Never throws FileError: what a file cannot take is the result's `unsaved`.
  Synced sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop = {},
              const Progress& progress = {}) override;
  bool may_have_news() override;

 private:
  /// One label, in both its forms.
  struct Placed {
    std::size_t segment = 0;
    LabelEntry in_file;
    LabelEntry on_timeline;  ///< Its id is another only where two files use the same.
  };
  struct FileLabels {
    std::unique_ptr<DocumentStore> store;
    LabelSnapshot labels = std::make_shared<const LabelList>();  ///< As the store last gave them.
    bool is_read = false;
    std::vector<Placed> placed = {};  ///< The same ones, once place_labels has run.
    /// The user's own versions, which converting there and back would not keep to the last bit.
    std::vector<Placed> just_edited = {};
  };
  /// One file's part of an edit.
  struct FileEdit {
    Edit in_file;
    Edit on_timeline;
    std::vector<Placed> edited;
    std::vector<Placed> moved_here;  ///< As they were in their former files.
  };
  using FileEdits = std::map<std::size_t, FileEdit>;

  /// Makes the file's store, unless it has one.
  FileLabels& file_of(std::size_t segment);
  /// Gives a store to each file that may have labels. A year has too many files to ask each.
  void find_labelled_files();
  /// Asks some of the files whether their labels have changed, and the next ones at the next call.
  bool poll_next_files();
  std::vector<std::shared_ptr<const SideFileListing>> list_folders() const;
  /// Stores an edit, which may be empty, in one file and reads that file's news. Returns false, and notes the problem,
  /// where the edit could not be stored.
  bool sync_file(std::size_t segment, const Edit& edit, Synced& result, const std::stop_token& stop);

  SharedLabel in_file(const SharedLabel& label, std::size_t segment, const Placed* before) const;
  void share_out_labels(const Edit& edit, FileEdits& parts) const;
  void share_out_columns(const Edit& edit, FileEdits& parts) const;
  void share_out_reviews(const Edit& edit, const LabelList& edited, FileEdits& parts) const;
  /// For what belongs to no file in particular.
  std::size_t first_labelled_segment() const { return files_.empty() ? 0 : files_.begin()->first; }
  /// Returns the labels that are now in two files, as they are in the one that they should have left.
  std::vector<Placed> store_parts(const FileEdits& parts, Synced& result, const std::stop_token& stop);
  void track_latest(std::size_t segment);

  /// Brings the files that have changed onto the timeline. Returns whether any has a label that the user has not seen.
  bool place_labels();
  /// Whether all of the edit has been stored as it was made.
  bool shows(const Edit& edit) const;
  /// In the order of `edited`, as far as it has them.
  std::vector<LabelEntry> all_entries(const LabelList& edited) const;
  LabelList columns_and_reviews(const LabelList& edited) const;

  std::shared_ptr<const Recording> recording_;
  const Timeline& timeline_;
  Access access_;
  std::filesystem::path root_;
  std::set<std::string> folders_;

  bool is_open_ = false;
  bool had_trouble_ = false;
  LabelSnapshot last_result_;
  DocumentStore::Known known_;
  std::vector<std::shared_ptr<const SideFileListing>> listings_;  ///< As of the last look for news.
  std::map<std::size_t, FileLabels> files_;
  std::set<std::size_t> unplaced_;
  std::unordered_map<LabelId, const Placed*> by_id_;  ///< By the timeline's ids.
  std::deque<std::size_t> tracked_;                   ///< The latest edited first.
  std::size_t next_polled_ = 0;
};

/// The right one for this input, which must be able to have labels.
std::unique_ptr<LabelKeeper> make_label_keeper(const Input& input, LabelKeeper::Access access);

}  // namespace hopscope
