#pragma once

#include "engine/dsp/viewport.hpp"
#include "engine/scan/work_limit.hpp"

namespace hopscope::api {

/// What a GPU would save by decoding a range's time, which it does once for all channels.
inline double decoding_ms(const Signal& signal, const Box& range) {
  const SampleRange samples = signal.samples_between(range.start_s, range.end_s);
  return flac_decoding_ms(*signal.recording, signal.recording->gaps()->recorded_in(samples));
}

}  // namespace hopscope::api
