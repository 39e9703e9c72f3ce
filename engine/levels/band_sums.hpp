#pragma once

#include "engine/levels/band_levels.hpp"
#include "engine/levels/lane_bands.hpp"
#include "engine/scan/frame_reader.hpp"

namespace hopscope {

/// A request's bands as sums over the bins of one FFT size, with its weighting and a response.
class BandWeights {
 public:
  /// What each bin of a spectrum holds.
  enum class Bins { energies, densities };

  BandWeights(const LevelsRequest& request, const Response& response, int fft_size, Bins bins);

  const std::vector<cpu::WeightedBins>& bands() const { return bands_; }
  /// Writes a value for each band.
  void sum(const float* spectrum, float* out) const;

 private:
  std::vector<cpu::WeightedBins> bands_;
};

/// From frames to the mean square in each of a request's bands. Any thread may call.
class BandSums {
 public:
  /// `frames` gives the window, size and hop. It works on any back end, and best on the kind that it is made for.
  BandSums(bool is_for_gpu, const LevelsRequest& request, const Response& response, const Analysis& frames);

  std::size_t size() const { return weights_.bands().size(); }
  /// That of the frames, as densities pooled by their mean.
  const Analysis& analysis() const { return analysis_; }
  const BandWeights& weights() const { return weights_; }

  /// How many frames are best pooled into one run. Percentiles need each frame by itself.
  std::int64_t frames_per_run() const { return frames_per_run_; }
  /// Enough to keep the back end busy, in bounded memory.
  std::int64_t runs_per_batch() const;
  /// Runs for so many frames from a first sample on. They have only two lengths, which the back end takes in two jobs.
  std::vector<FrameRun> runs_of(std::int64_t first_sample, std::int64_t frames) const;

  /// [run][band], for runs in rising order. Throws FileError or Cancelled.
  std::vector<float> of_runs(const Signal& signal, const std::vector<FrameRun>& runs, const FrameReader& reader) const;

 private:
  Analysis analysis_;
  int bins_;
  BandWeights weights_;
  std::optional<cpu::LaneBands> in_lanes_;  ///< The quicker way on the CPU.
  std::int64_t frames_per_run_ = 1;
};

}  // namespace hopscope
