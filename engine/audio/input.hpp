#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

#include "engine/audio/calibration.hpp"
#include "engine/audio/file_info.hpp"
#include "engine/audio/pcm_recording.hpp"
#include "engine/audio/synth.hpp"

namespace hopscope {

/// What the user knows better than the file.
struct Overrides {
  static constexpr double max_expansion = 1000;

  std::optional<StartTime> start;
  std::optional<double> time_expansion;
  std::optional<int> audio_track;  ///< From 1.

  bool operator==(const Overrides&) const = default;
};

/// Many files, to be opened as one.
struct TimelineSpec {
  std::vector<std::filesystem::path> paths;  ///< Folders and files.
  std::string pick;  ///< Where they hold several timelines: one's number, or a part of its name.
  bool closes_gaps = false;
  std::filesystem::path cache;  ///< Empty for the user's own.
};

/// What to open: a file, "-" for standard input, a generated signal, or a timeline, whose first path is then `path`.
struct InputSpec {
  std::filesystem::path path;
  std::optional<PcmFormat> raw;  ///< For a file without a header.
  std::optional<SynthSpec> synth;
  Overrides overrides = {};
  std::optional<TimelineSpec> timeline = std::nullopt;
  SharedCalibration calibration = nullptr;
  bool takes_noted_calibration = true;  ///< Where it has none of its own.

  /// One file as itself; several, or a folder, as a timeline.
  static InputSpec of(std::vector<std::filesystem::path> paths);

  bool is_file() const { return !synth && !timeline && !path.empty() && path != "-"; }
  /// A file, or one folder.
  bool has_one_path() const { return is_file() || (timeline && timeline->paths.size() == 1); }
  /// A device's input has neither a path nor a generator.
  bool is_live() const { return !synth && path.empty(); }
  /// For titles: the file's name without its folder.
  std::string name() const;
  /// The command-line words that open this again.
  std::vector<std::string> arguments() const;
};

class Summaries;

struct Input {
  InputSpec spec;
  std::shared_ptr<const Recording> recording;
  FileInfo info;
  std::shared_ptr<Summaries> summaries = nullptr;  ///< Of a timeline, or of a long file in the window.
};

/// Sees the input as soon as it has samples, and again and again as more arrive, with the fraction done where that
/// is known. The recording is the same one each time.
using LoadObserver = std::function<void(const Input& so_far, std::optional<double> progress)>;

/// PCM and whole FLAC files open at once. Any other is decoded through.
/// Throws FileError with the cause, UsageError for a generator's values, or Cancelled. The file is never changed.
Input open_input(const InputSpec& spec, const std::stop_token& stop = {}, const LoadObserver& observer = {});

/// As open_input, but from a file's header alone, and with a recording that must not be read. Nothing where only
/// decoding can tell its length.
std::optional<Input> open_header(const InputSpec& spec, const std::stop_token& stop = {});

/// Reads through a recording whose damage only reading can find, so that its gaps are all known. Throws as above.
void find_all_gaps(const Recording& recording, const std::stop_token& stop);

}  // namespace hopscope
