#pragma once

#include <set>
#include <unordered_map>

#include "engine/base/file_stamp.hpp"
#include "engine/document/document_store.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

/// The labels of all a timeline's files as one list, in the timeline's seconds. Each is stored with the file that it
/// starts in, exactly as if that file had been labelled by itself.
class TimelineStore final : public LabelKeeper {
 public:
  /// Touches no file.
  TimelineStore(const Input& input, Access access);

  Synced sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop = {},
              const Progress& progress = {}) override;
  bool may_have_news() const override;

 private:
  struct FileLabels {
    LabelSnapshot own = std::make_shared<const LabelList>();  ///< As its file has them.
    std::vector<LabelEntry> placed;                           ///< The same ones, on the timeline.
    std::pair<FileStamp, FileStamp> stamps;                   ///< Of its home and its refuge.
  };

  LabelId other_id(LabelId id, std::size_t segment) const;
  std::set<std::size_t> labelled_segments() const;
  std::pair<FileStamp, FileStamp> stamps_of(std::size_t segment) const;
  std::vector<std::int64_t> folder_times() const;
  void sync_file(std::size_t segment, const Edit& edit, Synced& result, const std::stop_token& stop);

  std::shared_ptr<const Recording> recording_;
  const Timeline& timeline_;
  Access access_;
  std::filesystem::path home_;
  std::set<std::string> folders_;
  std::vector<std::int64_t> folder_times_;  ///< When each was last changed, as of the last sync.
  bool has_synced_ = false;
  std::map<std::size_t, FileLabels> files_;
  std::unordered_map<LabelId, std::size_t> segment_of_;
  std::set<std::string> told_;
};

/// The right one for this input, which must be able to have labels.
std::unique_ptr<LabelKeeper> make_label_keeper(const Input& input, LabelKeeper::Access access);

}  // namespace hopscope
