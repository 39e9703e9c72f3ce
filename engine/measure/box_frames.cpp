#include "engine/measure/box_frames.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/render/layers.hpp"
#include "engine/render/stretches.hpp"

namespace hopscope {
namespace {

void place_frames(FrameGrid& frames, Range samples) {
  const std::int64_t first = frames.start(ceil_div(samples.begin - frames.first_sample, frames.hop));
  const std::int64_t spare = samples.end - first - frames.size;
  frames.count = spare >= 0 ? 1 + spare / frames.hop : 1;
  frames.first_sample = spare >= 0 ? first : samples.begin + (samples.size() - frames.size) / 2;
  frames.first_position = static_cast<double>(frames.first_sample) + frames.size / 2.0;
}

/// Where a gap leaves the box no frame, one beside that gap. Throws UsageError where nothing in the box was recorded.
void keep_out_of_gaps(ColumnJob& job, const Box& box, Range samples) {
  if (job.gaps->covers(samples))
    throw UsageError(fmt::format("Nothing was recorded from {:g} to {:g} s.", box.start_s, box.end_s));
  if (count_frames(job, {0, job.frames.count}) > 0) return;

  const auto overlap = [&](Range stretch) { return stretch.within(samples).size(); };
  const Range stretch = std::ranges::max(job.gaps->stretches(samples, job.signal.length), {}, overlap);
  FrameGrid& frames = job.frames;
  const std::int64_t spare = stretch.size() - frames.size;
  frames.count = 1;
  frames.first_sample =
      stretch.begin + (spare < 0 ? spare / 2 : std::clamp<std::int64_t>(samples.begin - stretch.begin, 0, spare));
  frames.first_position = static_cast<double>(frames.first_sample) + frames.size / 2.0;
}

}  // namespace

PooledFrames::PooledFrames(Backend& backend, ColumnJob job, Range frames, Pool pool, const std::stop_token& stop,
                           const Progress& progress)
    : frames_(frames),
      values_(job.values),
      per_column_(ceil_div(frames.size(), std::clamp((1 << 22) / job.values, 2, 4096))) {
  job.pool = pool;
  job.grid = {static_cast<double>(frames.begin), static_cast<double>(per_column_), per_column_, frames.end, false};
  const std::size_t floats = columns() * values_;
  power_ = backend.allocate(floats, job.gaps->empty() ? Backend::Contents::undefined : Backend::Contents::zeros);
  analyse_recorded(backend, job, {0, columns()}, *power_, 0, stop, progress);
  if (power_->host_data() != nullptr) return;

  const auto on_host = std::make_shared<HostBuffer>(floats, Backend::Contents::undefined);
  power_->read(0, {on_host->data(), floats});
  power_ = on_host;
}

BoxFrames BoxFrames::of(Backend& backend, const Signal& signal, const Analysis& analysis, const Box& whole_box,
                        const std::stop_token& stop, const Progress& progress) {
  const Analysis plain = analysis.plain();
  validate(plain);
  const Box box = cut_to_signal(whole_box, signal, "The selection");
  const double rate_hz = signal.rate_hz();
  const Range exact{std::llround(box.start_s * rate_hz), std::llround(box.end_s * rate_hz)};
  const std::int64_t first = std::min(exact.begin, signal.length - 1);
  const Range samples{first, std::max(first + 1, exact.end)};

  ColumnJob job = frame_job(signal, plain, plain.nominal_hop());
  const bool has_frames = !whole_frames(job.frames, samples).empty();
  place_frames(job.frames, exact);
  const bool are_inside = has_frames && count_frames(job, {0, job.frames.count}) > 0;
  keep_out_of_gaps(job, box, samples);
  check_work(2 * static_cast<double>(count_frames(job, {0, job.frames.count})) * plain.fft_size());

  Range bins = bins_between(box.low_hz, box.high_hz, plain.fft_size(), rate_hz);
  if (bins.empty()) {
    bins.begin = std::min<std::int64_t>(std::llround(box.low_hz * plain.fft_size() / rate_hz), job.values - 1);
    bins.end = bins.begin + 1;
  }
  PooledFrames means(backend, job, {0, job.frames.count}, Pool::mean, stop, progress);
  // Reading has found damage, which the frames must keep out of.
  if (signal.recording->gaps() != job.gaps) return of(backend, signal, analysis, box, stop, progress);
  return {plain, box, samples, bins, std::move(job), are_inside, std::move(means)};
}

double BoxFrames::energy_factor(std::int64_t bin) const {
  const bool has_mirror_image = bin > 0 && 2 * bin < job.tapers->fft_size;
  return (has_mirror_image ? 2.0 : 1.0 / job.tapers->edge_gain) / job.tapers->fft_size;
}

Box cut_to_signal(const Box& box, const Signal& signal, std::string_view what) {
  const double duration_s = signal.duration_s();
  const double nyquist_hz = signal.rate_hz() / 2;
  if (box.start_s > duration_s || box.end_s < 0 || (box.start_s == duration_s && box.end_s > duration_s)) {
    throw UsageError(
        fmt::format("{} starts at {:g} s, outside the signal, which lasts {:g} s.", what, box.start_s, duration_s));
  }
  if (box.low_hz > nyquist_hz || (box.low_hz == nyquist_hz && box.high_hz > nyquist_hz)) {
    throw UsageError(
        fmt::format("{} starts at {:g} Hz, outside the signal, which ends at {:g} Hz.", what, box.low_hz, nyquist_hz));
  }
  return {std::max(0.0, box.start_s), std::min(duration_s, box.end_s), std::max(0.0, box.low_hz),
          std::min(nyquist_hz, box.high_hz)};
}

}  // namespace hopscope
