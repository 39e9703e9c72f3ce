#include "engine/render/work_limit.hpp"

#include "engine/base/limits.hpp"

namespace hopscope {

void check_scan(const Signal& signal, Range samples, double work_per_sample, const Setting& step) {
  if (signal.recording->has_many_files() && work_per_sample <= limits::usual_work_per_sample) return;
  const std::int64_t recorded = signal.recording->gaps()->recorded_in(samples.within({0, signal.length}));
  check_work(static_cast<double>(recorded) * work_per_sample, step);
}

void check_scan(const Signal& signal, Range samples, const Analysis& analysis) {
  const double work_per_frame = static_cast<double>(analysis.fft_size()) * analysis.taper_count();
  check_scan(signal, samples, work_per_frame / static_cast<double>(analysis.nominal_hop()), Setting{"hop"});
}

}  // namespace hopscope
