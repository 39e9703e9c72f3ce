#pragma once

#include "engine/arrays/sample_array.hpp"
#include "engine/dsp/mel.hpp"
#include "engine/scan/backends.hpp"

namespace hopscope {

enum class ArrayValues {
  complex,  ///< Unscaled.
  power,    ///< Likewise.
  db,       ///< Of bins, dBFS. Of bands, 10 log10 of their unscaled power.
};
template <>
struct EnumNames<ArrayValues> {
  static constexpr std::array names{"complex", "power", "db"};
};

/// Every frame of each row of an array, as floats laid out [row][frame][value].
/// Any thread may use it.
class ArrayStft {
 public:
  /// Throws UsageError.
  ArrayStft(const Analysis& analysis, ArrayValues values, const std::optional<MelBands>& mel,
            bool is_for_complex = false);

  /// Throws UsageError where there is no frame.
  std::int64_t frames_in(std::int64_t length) const;
  /// A complex value takes two.
  int floats_per_frame() const { return job_.values; }
  /// Those that lie between two bins, and so are always zero.
  std::int64_t empty_bands() const;

  double cpu_ms(const SampleArray& array, const Backend& cpu) const;
  /// With a GPU that has been started, for an array in host memory. That is
  /// nearly all the trip there and back.
  double gpu_ms(const SampleArray& array) const;

  /// Both arrays are in host memory. Throws Cancelled.
  void run(const SampleArray& array, float* out, const Backends& backends, const std::stop_token& stop) const;
  /// Both are in that GPU's memory. The samples of a row must lie side by side,
  /// and must not be float64.
  void run_in_place(const SampleArray& array, float* out, Backend& gpu) const;

 private:
  ColumnJob job_for(Signal signal) const;

  Analysis analysis_;
  ColumnJob job_;  ///< Without its frames, and with a signal that has only the kind of its samples.
};

}  // namespace hopscope
