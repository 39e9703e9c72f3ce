#pragma once

#include "engine/audio/input.hpp"
#include "engine/base/progress.hpp"
#include "engine/timeline/cache_folder.hpp"
#include "engine/timeline/note_reader.hpp"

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
  bool is_flac = false;  ///< And so whole that it is decoded only as it is read.
  bool has_markers = false;
  float full_scale = 1;
  std::uint64_t content_key = 0;          ///< As content_key_of gives it.
  std::optional<StartTime> stated_start;  ///< By the recorder's clock.
  std::vector<Range> gaps;
  std::string recorder;  ///< Its serial number or model, where the file gives one.
  Warnings warnings;
  std::vector<ChannelTitle> titles;
  std::optional<double> center_hz;  ///< Set for IQ.
  bool is_8_bit = false;
  bool takes_given_rate = false;

  // These follow from the notes and the options, and so are never cached.
  std::optional<StartTime> start;  ///< Only one with a date.
  Overrides overrides;
  SharedCalibration calibration;
  Warnings note_problems;
  /// The samples at its end that the next file begins with.
  std::int64_t repeated_samples = 0;
  /// Its problem is only that another file holds the same sound.
  bool is_copy = false;

  std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
  std::string_view folder() const { return std::string_view(path).substr(0, path.rfind('/')); }
  double duration_s() const { return static_cast<double>(length) / rate_hz; }

  FrequencyAxis frequencies() const {
    return center_hz ? FrequencyAxis::of_complex(rate_hz, *center_hz) : FrequencyAxis::of_real(rate_hz);
  }

  /// Throws FileError for a recording that was retuned.
  static FileFacts of(const Input& input);
  /// Opens it with these facts, and needs no notes. `raw` is as in InputSpec.
  InputSpec spec(const std::optional<PcmFormat>& raw) const;
};

/// A file that only decoding can measure.
enum class Compressed { decode, skip };

/// Reads the headers of these files on all cores, as `like` says but for its path. What it finds is kept in the cache,
/// and a file that has not changed since is not opened again. A skipped file has no length. Throws only Cancelled.
std::vector<FileFacts> survey(const std::vector<std::filesystem::path>& paths, const InputSpec& like, NoteReader& notes,
                              CacheFolder& cache, Compressed compressed, const std::stop_token& stop,
                              const Progress& progress = {});

/// With runs of digits compared as numbers, so that 9 comes before 10, and letters in any case.
bool is_naturally_before(std::string_view a, std::string_view b);

}  // namespace hopscope
