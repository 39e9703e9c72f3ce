#pragma once

#include <fstream>

#include "engine/platform/paths.hpp"
#include "tests/fuzz/checks.hpp"

namespace hopscope::test {

/// Opens the bytes as the kind of file that they start like: SigMF metadata, a WAV, SDRangel's, or else an archive.
/// What opens has finite samples, and annotations that survive being written out. Returns whether it opened.
inline bool check_radio_bytes(std::string_view bytes, const std::filesystem::path& stem) {
  const char* extension = bytes.size() % 2 == 0 ? ".sigmf" : ".sdriq";
  if (bytes.starts_with('{')) extension = ".sigmf-meta";
  if (bytes.starts_with("RIFF")) extension = ".wav";
  const std::filesystem::path path = path_text(stem) + extension;
  std::ofstream(path, std::ios::binary) << bytes;
  std::ofstream(path_text(stem) + ".sigmf-data", std::ios::binary) << std::string(4096, '\x21');

  try {
    const Input input = open_input({path});
    const Signal signal = Signal::of(input.recording);
    require(signal.frequencies().span_hz() >= 0, "the axis runs upwards");
    const Range first{0, std::min<std::int64_t>(signal.length, 2000)};
    std::vector<float> values(first.size() * signal.values_per_sample());
    signal.read_values(first, values.data());
    require(zero_non_finite(values) == 0, "samples are finite");
    if (!input.info.sigmf_meta) return true;

    std::ofstream(path_text(stem) + ".sigmf-meta")
        << format_annotations(marker_labels(input.info.markers, input.info.time_base), input);
    Warnings warnings;
    require(read_labels(path_text(stem) + ".sigmf-meta", warnings).labels.size() == input.info.markers.size(),
            "no annotation is lost");
    return true;
  } catch (const FileError&) {
    return false;
  } catch (const UsageError&) {
    return false;
  }
}

}  // namespace hopscope::test
