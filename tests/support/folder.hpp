#pragma once

#include <fmt/core.h>

#include "engine/audio/metadata/start_time.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/signals.hpp"
#include "tests/support/wav.hpp"

/// Folders of recordings, as field recorders leave them.
namespace hopscope::test {

/// "PREFIX_20240601_050000.wav", for a start this long after that time.
inline std::string timed_name(const std::string& prefix, double seconds) {
  std::string time = StartTime::parse("2024-06-01T05:00:00").value().later_by(seconds).text();
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  std::ranges::replace(time, 'T', '_');
  return fmt::format("{}_{}.wav", prefix, time);
}

/// A mono 16-bit file of silence that takes no room on the disk.
inline void write_sparse_wav(const std::filesystem::path& path, int rate_hz, std::int64_t samples) {
  const std::string header = riff(format_chunk(rate_hz, 1, 16) + chunk("data", "", 2 * samples), 36 + 2 * samples);
  std::ofstream(path, std::ios::binary) << header;
  std::filesystem::resize_file(path, header.size() + 2 * samples);
}

}  // namespace hopscope::test
