#pragma once

#include "engine/base/progress.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/labels/label_file.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/source/placement.hpp"

namespace hopscope {

/// One label file on disk, with what was last read from it or written to it. One thread at a time.
class StoredFile {
 public:
  /// The content is on this time base, whatever the file's is. `initial` stands in until there is a file.
  StoredFile(std::filesystem::path path, TimeBase time_base, LabelFile initial = {})
      : path_(std::move(path)), time_base_(std::move(time_base)), content_(std::move(initial)) {}

  const std::filesystem::path& path() const { return path_; }
  /// Keeps what is known of the content.
  void set_path(std::filesystem::path path) { path_ = std::move(path); }

  /// Reads the bytes again, and parses them if they are new. Returns false where there is no file.
  /// Throws FileError or Cancelled. In all three cases content() stays as it was.
  bool reread(const std::stop_token& stop);
  const LabelFile& content() const { return content_; }
  /// Whether that has come from a file, and is not the stand-in.
  bool has_been_stored() const { return fingerprint_.has_value(); }
  /// For a file that is known to have changed, though it may be out of reach. The next reading replaces this.
  void assume(LabelSnapshot labels) {
    content_.list = std::move(labels);
    fingerprint_ = 0;
  }
  /// Of the file as it last was.
  const FileStamp& stamp() const { return stamp_; }
  /// Whether reread might find something new. It costs one stat.
  bool may_have_changed() const;

  // Call these two only under the file's lock, and after reread. They throw FileError.
  void replace(LabelFile content, const std::stop_token& stop, const Progress& progress);
  void remove();

 private:
  void note_stamp();

  std::filesystem::path path_;
  TimeBase time_base_;
  LabelFile content_;
  std::optional<std::uint64_t> fingerprint_;  ///< Of the bytes behind content_.
  FileStamp stamp_;
  Stopwatch since_stamp_changed_;
  bool stamp_is_proof_ = false;
};

}  // namespace hopscope
