#pragma once

#include "engine/measure/envelope.hpp"

namespace hopscope {

/// Everything that decides a drawn waveform.
struct TraceRequest {
  Signal signal;
  double start_s = 0;
  double end_s = 0;
  int width_px = 0;

  bool operator==(const TraceRequest&) const = default;
};

struct Trace {
  TraceRequest request;
  std::vector<Extremes> pixels;  ///< Those outside the signal have low > high.
  float largest = 0;             ///< The largest magnitude among them.
};

/// Makes traces, and keeps the summaries of their signals for the next ones. One thread at a time.
class Tracer {
 public:
  /// Throws FileError or Cancelled.
  Trace trace(const TraceRequest& request, const std::stop_token& stop, const Progress& progress = {});
  /// Drops the summaries of all other signals.
  void keep_only(const std::vector<TraceRequest>& requests);

 private:
  std::vector<std::pair<Signal, Envelope>> envelopes_;
};

}  // namespace hopscope
