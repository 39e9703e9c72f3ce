#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "engine/platform/file.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/file_tracker.hpp"

namespace hopscope {

/// Which recording a file of labels or notes was made for, by its content. It is stored in that file.
struct Owner {
  std::uint64_t quick_key = 0;     ///< From content_key_of.
  std::uint64_t thorough_key = 0;  ///< From thorough_content_key_of; 0 where the recording could not be read any more.
  // The recording's, at that time. They only tell copies apart.
  std::uint64_t inode = 0;
  std::string name;

  /// The value of the key "recording".
  std::string text() const;
  /// From the head of a JSON file that Hopscope has written. Nothing where it names none, or cannot be read.
  static std::optional<Owner> named_in(const std::filesystem::path& side_file);

  bool has_content_of(const Owner& other) const {
    return quick_key == other.quick_key &&
           (thorough_key == other.thorough_key || thorough_key == 0 || other.thorough_key == 0);
  }
};

/// Where an open recording is now. It is known by its content, since its path may come to hold another, as when a
/// memory card is changed. One thread at a time may use it, and nothing in it throws.
class RecordingPlace {
 public:
  enum class Status {
    here,      ///< At path(), which may be a new one.
    missing,   ///< Nothing is at path().
    replaced,  ///< Something else is.
  };
  /// What a timeline knows of one of its files.
  struct Known {
    std::optional<std::uint64_t> quick_key;
    bool is_fresh = false;                      ///< The key was checked a moment ago, so the file need not be read.
    std::shared_ptr<const FileTracker> folder;  ///< One that it lies in, at any depth.
  };

  /// Without a key, the recording is whatever lies there now.
  RecordingPlace(std::filesystem::path path, Known known);

  /// Looks again. That costs one stat if nothing has changed.
  Status look();
  bool may_have_changed() const;
  /// As of the last look.
  Status status() const { return status_; }
  const std::filesystem::path& path() const { return path_; }

  std::uint64_t quick_key() const { return owner_.quick_key; }
  /// The first call reads up to 16 MB.
  const Owner& owner();

  /// While it is tracked, it is found in any folder of its file system. That takes a file descriptor.
  void track();
  void stop_tracking() { tracker_.reset(); }

 private:
  /// Blocks from the middle, which stay the same when a recording grows or gets new tags.
  struct Middle {
    std::int64_t size_bytes = 0;
    std::uint64_t key = 0;
  };

  void take_content_of(const std::filesystem::path& path);
  bool is_recording_at(const std::filesystem::path& path);
  std::optional<std::filesystem::path> search();

  std::filesystem::path first_path_;
  std::filesystem::path path_;
  Status status_ = Status::here;
  FileStamp stamp_;  ///< Of what was at path_ at the last look.
  std::uint64_t inode_ = 0;
  Owner owner_;
  std::optional<Middle> middle_;
  std::optional<FileTracker> tracker_;
  std::shared_ptr<const FileTracker> folder_;
};

}  // namespace hopscope
