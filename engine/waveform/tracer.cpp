#include "engine/waveform/tracer.hpp"

#include <algorithm>

#include "engine/listen/band_recording.hpp"

namespace hopscope {
namespace {

std::vector<int> clipped_among(const std::vector<Extremes>& pixels, const TraceRequest& request) {
  const Recording& recording = *request.signal.recording;
  std::vector<int> clipped;
  for (int x = 0; x < std::ssize(pixels); ++x) {
    const double seconds = std::lerp(request.start_s, request.end_s, (x + 0.5) / request.width_px);
    const float full_scale = recording.full_scale_at(std::llround(seconds * recording.rate_hz()));
    if (pixels[x].high >= full_scale || pixels[x].low <= -full_scale) clipped.push_back(x);
  }
  return clipped;
}

void read_single_samples(const Signal& signal, Trace& trace) {
  const TraceRequest& request = trace.request;
  const double first = request.start_s * signal.rate_hz();
  const double last = request.end_s * signal.rate_hz();
  if (last - first >= request.width_px) return;

  const Range range =
      Range{std::llround(std::floor(first)), std::llround(std::ceil(last)) + 1}.within({0, signal.length});
  trace.first_sample = range.begin;
  trace.samples.resize(range.size());
  signal.read(range, trace.samples.data());
}

}  // namespace

Tracer::Summary& Tracer::summary_of(const Signal& signal, Band band) {
  auto known = std::ranges::find_if(
      summaries_, [&](const Summary& summary) { return summary.source.same_source(signal) && summary.band == band; });
  if (known == summaries_.end()) known = summaries_.insert(known, {.band = band});
  if (known->source != signal) {
    known->source = signal;
    known->traced = band.empty() ? signal : band_of(signal, band);
  }
  return *known;
}

Trace Tracer::trace(const TraceRequest& request, const std::stop_token& stop, const Progress& progress) {
  // Of a timeline that is zoomed out, since that would take as long as summarising it.
  constexpr std::int64_t most_samples_of_many_files = std::int64_t{1} << 30;
  const Recording& recording = *request.signal.recording;
  const Range in_view{std::llround(request.start_s * recording.rate_hz()),
                      std::llround(request.end_s * recording.rate_hz())};
  if (recording.has_many_files() && recording.gaps()->recorded_in(in_view) > most_samples_of_many_files)
    return {.request = request};

  const auto pixels_of = [&](Summary& summary, const Progress& step) {
    return summary.envelope.pixels(summary.traced, request.start_s, request.end_s, request.width_px, stop, step);
  };
  const double whole_share = request.band.empty() ? 1 : 0.1;  // Filtering takes far longer than reading.
  Trace trace{.request = request,
              .pixels = pixels_of(summary_of(request.signal, {}), progress.between(0, whole_share))};
  trace.clipped_pixels = clipped_among(trace.pixels, request);

  Summary& shown = summary_of(request.signal, request.band);
  if (!request.band.empty()) trace.pixels = pixels_of(shown, progress.between(whole_share, 1));
  read_single_samples(shown.traced, trace);

  for (const Extremes pixel : trace.pixels) {
    if (pixel.low <= pixel.high) trace.largest = std::max({trace.largest, -pixel.low, pixel.high});
  }
  for (const float sample : trace.samples) trace.largest = std::max(trace.largest, std::abs(sample));
  return trace;
}

void Tracer::keep_only(const std::vector<TraceRequest>& requests) {
  std::erase_if(summaries_, [&](const Summary& summary) {
    return std::ranges::none_of(requests, [&](const TraceRequest& request) {
      return request.signal.same_source(summary.source) && (summary.band.empty() || summary.band == request.band);
    });
  });
}

}  // namespace hopscope
