#pragma once

#include <list>

#include "engine/listen/demodulator.hpp"
#include "engine/waveform/envelope.hpp"

namespace hopscope {

/// What a waveform shows of IQ.
enum class IqTrace { amplitude, frequency };
template <>
struct EnumNames<IqTrace> {
  static constexpr std::array names{"amplitude", "frequency"};
};

/// Everything that decides a drawn waveform.
struct TraceRequest {
  Signal signal;
  double start_s = 0;
  double end_s = 0;
  int width_px = 0;
  Band band = {};  ///< Unless it is empty, the other frequencies are left out.

  /// Set, with a band, for IQ. A frequency counts in Hz from the band's middle.
  std::optional<IqTrace> of_iq = std::nullopt;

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
  double rate_hz = 0;  ///< Of those.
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
    TraceRequest subject;  ///< Its times and width mean nothing.
    /// The signal, or what the request makes of it; one for each tuning of IQ that has some of the band.
    std::vector<Signal> traced = {};
    std::vector<Envelope> envelopes = {};
  };

  Summary& summary_of(const TraceRequest& request);

  std::list<Summary> summaries_;
};

}  // namespace hopscope
