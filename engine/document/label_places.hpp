#pragma once

#include "engine/audio/input.hpp"

namespace hopscope {

/// Where a recording's labels are kept.
struct LabelPlaces {
  static constexpr const char* suffix = ".hopscope-labels.json";

  /// Beside the recording. For a generated signal, in the user's data folder.
  std::filesystem::path home;
  /// In the user's data folder, for edits that cannot go into the home file. Empty where that is the home.
  std::filesystem::path refuge;

  /// Whether the input can be opened again, and so have labels. It touches no file, nor does `of`.
  static bool exist_for(const InputSpec& recording) {
    return recording.is_file() || recording.synth || recording.timeline;
  }
  /// A timeline's home only tells it from others.
  static LabelPlaces of(const InputSpec& recording);
  /// Without its folder, for an absolute path.
  static std::string refuge_name(const std::string& recording);
};

/// Keeps hold of a file, to find it again after it has been renamed or moved within its file system.
class FileTracker {
 public:
  /// Never throws.
  explicit FileTracker(const std::filesystem::path& path);

  /// Where the file is now, if it has left `last_known` and nothing has taken its place.
  std::optional<std::filesystem::path> moved_from(const std::filesystem::path& last_known) const;

 private:
  Descriptor descriptor_;
};

}  // namespace hopscope
