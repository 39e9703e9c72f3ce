#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

#include "engine/audio/input_spec.hpp"
#include "engine/audio/metadata/file_info.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

class Summaries;

struct Input {
  InputSpec spec;
  std::shared_ptr<const Recording> recording;
  FileInfo info;
  std::shared_ptr<Summaries> summaries = nullptr;  ///< Of a timeline, or of a long file in the window.
  /// Files and notes that could not be used, so that results may be incomplete. These are among the warnings too.
  Warnings failures = {};
  Overrides own_notes = {};  ///< Of its file or its one folder, without those of the folders above.

  /// Two openings of one path have the same if they show the same files, unchanged and at the same times.
  std::uint64_t identity = 0;

  /// For the recording's unscaled samples. The spec's calibration is for the scaled ones.
  CalibrationMap calibrations() const {
    return recording->calibrations() != nullptr ? *recording->calibrations() : CalibrationMap(spec.calibration);
  }
};

/// The unit of its measured levels, for a heading.
inline std::string level_unit_of(const Input& input) {
  const bool may_differ = input.recording->calibrations() != nullptr && !input.spec.calibration;
  return may_differ ? "dB, in each file's unit"
                    : level_unit_of(input.spec.calibration, input.recording->unit_of(Channel::mix()));
}

/// Sees the input as soon as it has samples, and again and again as more arrive, with the fraction done where that
/// is known. The recording is the same one each time.
using LoadObserver = std::function<void(const Input& so_far, std::optional<double> progress)>;

/// It reads no notes: open_any does.
/// PCM and whole FLAC files open at once. Any other is decoded through, and measured data is read whole.
/// Throws FileError with the cause, UsageError for a generator's values, or Cancelled. The file is never changed.
Input open_input(const InputSpec& spec, const std::stop_token& stop = {}, const LoadObserver& observer = {});

/// As open_input, but from a file's header alone, and with a recording that must not be read. Nothing where only
/// decoding can tell its length.
std::optional<Input> open_header(const InputSpec& spec, const std::stop_token& stop = {});

/// Reads through a recording whose damage only reading can find, so that its gaps are all known. Throws as above.
void find_all_gaps(const Recording& recording, const std::stop_token& stop);

}  // namespace hopscope
