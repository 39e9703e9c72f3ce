#pragma once

#include "engine/audio/input.hpp"
#include "engine/base/progress.hpp"
#include "engine/timeline/cache_folder.hpp"

namespace hopscope {

/// What a timeline must know of a file before it reads any samples.
struct FileFacts {
  std::string path;  ///< Absolute.
  /// Changes with the file, and with how it is read.
  std::uint64_t key = 0;
  std::string problem;  ///< Why it cannot be used, as a sentence. The fields below then mean nothing.

  double rate_hz = 0;
  double expansion = 1;
  int channels = 0;
  std::int64_t length = 0;
  bool is_int16 = false;
  bool has_markers = false;
  std::optional<StartTime> start;
  std::vector<Range> gaps;
  std::string recorder;  ///< Its serial number or model, where the file gives one.
  Warnings warnings;

  std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
  std::string_view folder() const { return std::string_view(path).substr(0, path.rfind('/')); }
  double duration_s() const { return static_cast<double>(length) / rate_hz; }

  static FileFacts of(const Input& input);
};

/// A file that only decoding can measure.
enum class Compressed { decode, skip };

/// Reads the headers of these files on all cores, as `like` says but for its path. What it finds is kept in the cache,
/// and a file that has not changed since is not opened again. A skipped file has no length. Throws only Cancelled.
std::vector<FileFacts> survey(const std::vector<std::filesystem::path>& paths, const InputSpec& like,
                              CacheFolder& cache, Compressed compressed, const std::stop_token& stop,
                              const Progress& progress = {});

/// With runs of digits compared as numbers, so that 9 comes before 10, and letters in any case.
bool is_naturally_before(std::string_view a, std::string_view b);

}  // namespace hopscope
