#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/audio/decoders/pcm_recording.hpp"
#include "engine/audio/metadata/start_time.hpp"
#include "engine/source/calibration.hpp"
#include "engine/source/recording.hpp"
#include "engine/source/synth.hpp"

namespace hopscope {

/// What the user knows better than the file.
struct Overrides {
  static constexpr double max_expansion = 1000;

  std::optional<StartTime> start;
  std::optional<double> time_expansion;
  std::optional<int> audio_track;                       ///< From 1.
  std::optional<double> clock_offset_s = std::nullopt;  ///< Added to the start.
  std::optional<int> utc_offset_min = std::nullopt;     ///< The zone of a start that has none.

  std::optional<double> rate_hz = std::nullopt;    ///< Of measured data, or a radio's recording.
  std::optional<bool> is_iq = std::nullopt;        ///< Whether each two channels are an I and a Q.
  std::optional<double> center_hz = std::nullopt;  ///< Of IQ.

  /// With what these leave open taken from those further off. A start of the user's is true already, so an offset
  /// from further off does not move it.
  Overrides over(const Overrides& further) const;
  /// The true start of a file that states this one.
  std::optional<StartTime> corrected(std::optional<StartTime> stated) const;

  bool operator==(const Overrides&) const = default;
};

/// Many files, to be opened as one.
struct TimelineSpec {
  std::vector<std::filesystem::path> paths;  ///< Folders and files.
  std::string pick;  ///< Where they hold several timelines: one's number, or a part of its name.
  bool closes_gaps = false;
  std::filesystem::path cache;  ///< Empty for the user's own.
  /// Closes the gaps too if they would leave only hairlines of sound. Once opened, it says that they were closed so.
  bool closes_wide_gaps = false;
};

/// What to open: a file, "-" for standard input, a generated signal, an array, or a timeline, whose first path is then
/// `path`.
struct InputSpec {
  std::filesystem::path path;
  std::optional<PcmFormat> raw;  ///< For a file without a header.
  std::optional<SynthSpec> synth;
  Overrides overrides = {};  ///< For this opening alone. They come before any notes.
  std::optional<TimelineSpec> timeline = std::nullopt;
  SharedCalibration calibration = nullptr;
  bool takes_noted_calibration = true;  ///< Each opening then sets `calibration` from the notes.
  Overrides noted = {};                 ///< Each opening of a file sets these from the notes.

  /// Samples in the memory of a program that calls Hopscope. `path` then only names them.
  std::shared_ptr<const Recording> array = nullptr;

  /// One file as itself; several, or a folder, as a timeline.
  static InputSpec of(std::vector<std::filesystem::path> paths);

  bool is_file() const { return !synth && !array && !timeline && !path.empty() && path != "-"; }
  /// A file, or one folder.
  bool has_one_path() const { return is_file() || (timeline && timeline->paths.size() == 1); }
  /// A device's input has neither a path nor a generator.
  bool is_live() const { return !synth && path.empty(); }

  /// Whether both are the same timeline, once with its gaps closed and once with them open.
  bool has_other_gaps_than(const InputSpec& other) const {
    return timeline && other.timeline && timeline->paths == other.timeline->paths &&
           timeline->pick == other.timeline->pick && timeline->closes_gaps != other.timeline->closes_gaps;
  }

  Overrides overrides_in_force() const { return overrides.over(noted); }
  /// Another file, to be read as this one is: one with an example, or one to subtract.
  InputSpec with_path(std::filesystem::path other) const;
  /// With its links left as they are.
  std::filesystem::path absolute_path() const;
  /// For the window: the file's or the folder's own name.
  std::string name() const;

  enum class Paths {
    absolute,
    /// For what is published. The words then work in the recordings' own folder.
    without_folders,
  };
  /// The command-line words that open this again.
  std::vector<std::string> arguments(Paths paths = Paths::absolute) const;
};

/// A file's path, or a folder's, as InputSpec::arguments gives it.
std::string path_argument(const std::filesystem::path& path, InputSpec::Paths paths);

}  // namespace hopscope
