#pragma once

#include <map>

#include "engine/levels/band_sums.hpp"
#include "engine/levels/cut_spectrum.hpp"

namespace hopscope {

/// Shares the energy of an unbroken piece of sound among a request's bands, so that every sample counts exactly once.
///
///     1 ---.   .-.  .-.  .-.  .-.   .---      The squares of Hann windows a third apart add up to a constant.
///           \ /   \/   \/   \/   \ /          Towards each end of the piece they add up to less, and the rest is
///     0  head    frames ...        tail       the head's or the tail's, whose outer end is a CutSpectrum's cut.
///
/// A piece shorter than two frames is one cut with two such ends. One thread at a time may use a meter.
class EnergyMeter {
 public:
  struct Frames {
    std::vector<double> samples;  ///< How many each frame stands for. Together they are the piece's.
    std::vector<float> powers;    ///< Mean squares, [frame][band].
  };

  static constexpr std::int64_t fewest_frames_for_backend = 24;  ///< Fewer do not repay setting it up.

  /// The request must outlive it.
  EnergyMeter(const LevelsRequest& request, Response response);

  /// The frames' size for a request: the nearest to its own that divides into thirds and is quick to transform.
  static int frame_size_for(const LevelsRequest& request);
  const Response& response() const { return response_; }

  /// Whether all that it needs of a piece is its mean square.
  bool is_plain_sum() const;

  // Both are for a real piece whose mean, which is its DC offset, has been taken off. In IQ that is a signal like any
  // other.
  Frames of_mean_square(double mean_square, std::int64_t samples) const;
  /// Throws Cancelled.
  Frames measure(const Signal& piece, const FrameReader& reader);

 private:
  /// For one FFT size.
  struct Transform {
    CutSpectrum spectrum;
    BandWeights weights;
  };

  /// The real samples, or else I and then Q.
  using Parts = std::vector<std::vector<float>>;

  static Parts read(const Signal& piece, SampleRange samples);
  void add_cuts(CutSpectrum::Cuts cuts, int fft_size, double stands_for_samples, Frames& frames);
  void add_whole(const Parts& parts, Frames& frames);
  void add_end(Parts towards_end, std::int64_t unframed_samples, Frames& frames);
  void add_frames(const Signal& piece, std::int64_t first_sample, std::int64_t count, Frames& frames,
                  const FrameReader& reader);
  /// The weights of the frames' and of the tail's samples.
  void make_windows();

  const LevelsRequest& request_;
  Response response_;
  int size_;
  int hop_;
  std::size_t bands_;
  std::map<int, Transform> transforms_;
  std::optional<BandSums> on_backend_;
  std::vector<float> hann_;  ///< Scaled so that the squares of all frames add up to 1.
  std::vector<float> rise_;  ///< The tail's weights under the last two hops of the last frame.
};

}  // namespace hopscope
