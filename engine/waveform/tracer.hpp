#pragma once

#include <list>

#include "engine/listen/band_filter.hpp"
#include "engine/waveform/envelope.hpp"

namespace hopscope {

/// Everything that decides a drawn waveform.
struct TraceRequest {
  Signal signal;
  double start_s = 0;
  double end_s = 0;
  int width_px = 0;
  Band band = {};  ///< Unless it is empty, the other frequencies are left out.

  bool operator==(const TraceRequest&) const = default;
};

struct Trace {
  TraceRequest request;
  std::vector<Extremes> pixels;  ///< Those outside the signal have low > high. None where too much would be read.
  float largest = 0;             ///< The largest magnitude among them, and among the samples.
  /// The pixels in which the recording itself reaches full scale, whatever the band.
  std::vector<int> clipped_pixels;
  /// Where a sample is wider than a pixel: those in view, and one more on either side.
  std::vector<float> samples;
  std::int64_t first_sample = 0;
};

/// Makes traces, and keeps the summaries of their signals for the next ones. One thread at a time.
class Tracer {
 public:
  /// Throws FileError or Cancelled.
  Trace trace(const TraceRequest& request, const std::stop_token& stop, const Progress& progress = {});
  /// Drops the summaries of all other signals and bands.
  void keep_only(const std::vector<TraceRequest>& requests);

 private:
  struct Summary {
    Signal source;
    Band band;
    Signal traced;  ///< The source, or that band of it.
    Envelope envelope;
  };

  Summary& summary_of(const Signal& signal, Band band);

  std::list<Summary> summaries_;
};

}  // namespace hopscope
