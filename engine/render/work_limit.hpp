#pragma once

#include "engine/audio/recording.hpp"
#include "engine/dsp/analysis.hpp"

namespace hopscope {

/// Throws UsageError where going through these samples is past the limit on work, which for a timeline grows with what
/// it holds. `step` is the setting that the work falls with.
void check_scan(const Signal& signal, Range samples, double work_per_sample, const Setting& step);
/// The same, for transforming every frame of an analysis.
void check_scan(const Signal& signal, Range samples, const Analysis& analysis);

}  // namespace hopscope
