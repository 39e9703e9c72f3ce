#pragma once

#include "engine/audio/radio/sigmf_files.hpp"

/// SigMF's metadata, read and written. docs/radio.md says what is made of each field.
namespace hopscope::radio {

/// A given rate comes before the file's own. Throws UnknownRate or FileError.
Layout sigmf_layout(const SigmfFiles& files, std::optional<double> given_rate_hz);
/// The same facts, with their time base, where the samples may be missing.
FileInfo sigmf_info(const SigmfFiles& files, std::optional<double> rate_if_none_hz);

/// Samples that are to get metadata.
struct SigmfSubject {
  /// From this stored sample on, nothing is missing.
  struct Capture {
    std::int64_t stored_sample = 0;
    std::int64_t placed_sample = 0;
  };

  FrequencyAxis axis;
  int channels = 1;
  std::optional<StartTime> start = std::nullopt;  ///< It is written only if it has a date and a zone.
  std::vector<Capture> captures = {{}};
  PcmFormat format = {.encoding = SF_FORMAT_FLOAT};
  bool has_samples = true;
  /// Of a file that is not the pair's own: its name, and the bytes before and after its samples.
  std::string dataset = {};
  std::int64_t header_bytes = 0;
  std::int64_t trailing_bytes = 0;
};
/// Empty where SigMF has no datatype for the format.
std::string sigmf_meta_for(const SigmfSubject& subject);

/// The metadata with other annotations, and all else as it was, but for a rate or a centre frequency that the user has
/// corrected.
std::string with_annotations(const std::string& meta, const std::vector<FileInfo::Marker>& markers,
                             const FrequencyAxis& axis);

}  // namespace hopscope::radio
