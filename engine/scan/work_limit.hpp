#pragma once

#include "engine/base/errors.hpp"
#include "engine/dsp/analysis.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// How much work each recorded sample makes, counted in samples that go through an FFT.
struct Workload {
  double per_sample = 0;
  const char* eased_by = "hop";  ///< The setting that makes less work the larger it is.

  /// Of transforming every frame.
  static Workload of(const Analysis& analysis);
};

/// Roughly how long the CPU takes to decode the FLAC in so many recorded samples. A GPU saves nearly all of that.
double flac_decoding_ms(const Recording& recording, std::int64_t samples);

/// Throws UsageError where so much work is past the limit.
void check_work(double work_samples, const char* eased_by = "hop");
/// The same for going through these samples. For a timeline the limit grows with what it holds.
void check_work(const Signal& signal, SampleRange samples, const Workload& workload);

}  // namespace hopscope
