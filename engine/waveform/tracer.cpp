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
  trace.rate_hz = signal.rate_hz();
}

bool are_of_the_same(const TraceRequest& a, const TraceRequest& b) {
  return a.signal.same_source(b.signal) && a.band == b.band && a.of_iq == b.of_iq;
}

std::vector<Signal> signals_to_trace(const TraceRequest& request) {
  const Signal& signal = request.signal;
  const Band band = request.band;
  if (!request.of_iq) return {band.empty() ? signal : band_of(signal, band)};

  const auto retuned = signal.recording->tunings();
  const Demodulation way = request.of_iq == IqTrace::amplitude ? Demodulation::am : Demodulation::fm;
  std::vector<Signal> signals;
  for (const auto& tuning : retuned.empty() ? std::span(&signal.recording, 1) : retuned) {
    if (tuning->frequencies().meets(band.low_hz, band.high_hz))
      signals.push_back(demodulated({tuning, signal.channel, signal.length}, band, way));
  }
  return signals;
}

}  // namespace

Tracer::Summary& Tracer::summary_of(const TraceRequest& request) {
  auto known =
      std::ranges::find_if(summaries_, [&](const Summary& one) { return are_of_the_same(one.subject, request); });
  if (known == summaries_.end()) known = summaries_.insert(known, Summary());
  if (known->subject.signal != request.signal) {
    known->subject = request;
    known->traced = signals_to_trace(request);
    known->envelopes.resize(known->traced.size());
  }
  return *known;
}

Trace Tracer::trace(const TraceRequest& request, const std::stop_token& stop, const Progress& progress) {
  // Of a timeline or IQ that is zoomed out, since that would take as long as summarising it.
  const Recording& recording = *request.signal.recording;
  const std::int64_t most_samples = std::int64_t{1} << (recording.is_complex() ? 28 : 30);
  const Range in_view{std::llround(request.start_s * recording.rate_hz()),
                      std::llround(request.end_s * recording.rate_hz())};
  if ((recording.has_many_files() || recording.is_complex()) && recording.gaps()->recorded_in(in_view) > most_samples)
    return {.request = request};

  const auto pixels_of = [&](Summary& summary, const Progress& all) {
    std::vector<Extremes> pixels(request.width_px, {1, -1});
    for (std::size_t index = 0; index < summary.traced.size(); ++index) {
      const std::vector<Extremes> own =
          summary.envelopes[index].pixels(summary.traced[index], request.start_s, request.end_s, request.width_px, stop,
                                          all.step(index, summary.traced.size()));
      std::ranges::transform(own, pixels, pixels.begin(),
                             [](Extremes a, Extremes b) { return a.low <= a.high ? a : b; });
    }
    return pixels;
  };
  const double whole_share = request.band.empty() ? 1 : 0.1;  // Filtering takes far longer than reading.
  Trace trace{.request = request, .pixels = pixels_of(summary_of({request.signal}), progress.between(0, whole_share))};
  trace.clipped_pixels = clipped_among(trace.pixels, request);

  Summary& shown = summary_of(request);
  if (!request.band.empty()) trace.pixels = pixels_of(shown, progress.between(whole_share, 1));
  if (shown.traced.size() == 1 && !shown.traced.front().is_complex()) read_single_samples(shown.traced.front(), trace);

  for (const Extremes pixel : trace.pixels) {
    if (pixel.low <= pixel.high) trace.largest = std::max({trace.largest, -pixel.low, pixel.high});
  }
  for (const float sample : trace.samples) trace.largest = std::max(trace.largest, std::abs(sample));
  return trace;
}

void Tracer::keep_only(const std::vector<TraceRequest>& requests) {
  std::erase_if(summaries_, [&](const Summary& summary) {
    return std::ranges::none_of(requests, [&](const TraceRequest& request) {
      return are_of_the_same(summary.subject, request) || are_of_the_same(summary.subject, {request.signal});
    });
  });
}

}  // namespace hopscope
