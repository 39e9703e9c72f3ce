#include "engine/scan/work_limit.hpp"

#include <fmt/format.h>

#include "engine/base/limits.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {

Workload Workload::of(const Analysis& analysis) {
  const double per_frame = static_cast<double>(analysis.fft_size()) * analysis.taper_count();
  return {per_frame / static_cast<double>(analysis.nominal_hop())};
}

double flac_decoding_ms(const Recording& recording, std::int64_t samples) {
  constexpr double ns_per_sample = 16;
  const double of_all_channels = recording.flac_share() * static_cast<double>(samples) * recording.channels();
  return of_all_channels * ns_per_sample * 1e-6 / available_threads();
}

void check_work(double work_samples, const char* eased_by) {
  if (work_samples <= limits::max_work_samples) return;
  const Phrase or_size = std::string_view(eased_by) == "hop" ? Phrase{", a smaller ", Setting{"size"}} : "";
  throw UsageError({fmt::format("These settings would transform {:.2g} samples and the limit is {:.2g}; use a larger ",
                                work_samples, limits::max_work_samples),
                    Setting{eased_by}, or_size, " or a shorter ", Setting{"time"}, "."});
}

void check_work(const Signal& signal, SampleRange samples, const Workload& workload) {
  if (workload.per_sample == 0) return;
  if (signal.recording->has_many_files() && workload.per_sample <= limits::usual_work_per_sample) return;
  const std::int64_t recorded = signal.recording->gaps()->recorded_in(samples.within({0, signal.length}));
  check_work(static_cast<double>(recorded) * workload.per_sample, workload.eased_by);
}

}  // namespace hopscope
