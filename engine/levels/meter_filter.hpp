#pragma once

#include "engine/levels/band_levels.hpp"
#include "engine/levels/level_kernels.hpp"
#include "engine/scan/frame_reader.hpp"

namespace hopscope {

/// Gives sound a request's weighting and band, and undoes a response, sample by sample, as a meter's input stage does.
/// The weighting has the gain and the phase of IEC 61672's analogue filter, up to half the rate. Any thread may call.
class MeterFilter {
 public:
  struct Filtered {
    std::shared_ptr<const Buffer> samples;
    Signal unfiltered;  ///< The signal, from the back end's memory. It has only those samples, less some DC offset.
  };

  /// False where it would change nothing.
  static bool is_needed(const LevelsRequest& request, const Response& response);
  /// For real samples.
  MeterFilter(const LevelsRequest& request, Response response);

  const Response& response() const { return response_; }
  /// The samples must lie in one stretch. Beyond its ends the sound is carried on, so that they make no click.
  Filtered run(const Signal& signal, SampleRange samples, SampleRange stretch, const FrameReader& reader) const;

 private:
  void design(const LevelsRequest& request);
  /// With as many before and after them as the filter reaches.
  std::shared_ptr<Buffer> load(const Signal& signal, SampleRange reached, SampleRange stretch,
                               const FrameReader& reader) const;

  Response response_;
  int earlier_taps_ = 0;
  int later_taps_ = 0;
  int fft_size_ = 0;
  std::vector<float> gains_;  ///< A real and an imaginary part for each bin, with the inverse transform's scale.
  std::shared_ptr<const Tapers> no_window_;
};

}  // namespace hopscope
