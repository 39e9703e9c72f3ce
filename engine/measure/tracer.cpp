#include "engine/measure/tracer.hpp"

#include <algorithm>

namespace hopscope {

Trace Tracer::trace(const TraceRequest& request, const std::stop_token& stop, const Progress& progress) {
  auto known =
      std::ranges::find_if(envelopes_, [&](const auto& entry) { return entry.first.same_source(request.signal); });
  if (known == envelopes_.end()) known = envelopes_.insert(known, {request.signal, {}});

  Trace trace{
      .request = request,
      .pixels = known->second.pixels(request.signal, request.start_s, request.end_s, request.width_px, stop, progress)};
  for (const Extremes pixel : trace.pixels) {
    if (pixel.low <= pixel.high) trace.largest = std::max({trace.largest, -pixel.low, pixel.high});
  }
  return trace;
}

void Tracer::keep_only(const std::vector<TraceRequest>& requests) {
  std::erase_if(envelopes_, [&](const auto& entry) {
    return std::ranges::none_of(requests,
                                [&](const TraceRequest& request) { return request.signal.same_source(entry.first); });
  });
}

}  // namespace hopscope
