#pragma once

#include "engine/cpu/lane_bands.hpp"
#include "engine/measure/band_levels.hpp"
#include "engine/render/frame_runs.hpp"

namespace hopscope {

/// From a request's samples to the mean square in each of its bands. The back end and the request must outlive it.
class BandSums {
 public:
  BandSums(Backend& backend, const LevelsRequest& request);

  std::size_t size() const { return bands_.size(); }
  /// The request's, as densities pooled by their mean.
  const Analysis& analysis() const { return analysis_; }
  /// Percentiles need each frame by itself.
  std::int64_t frames_per_run() const { return request_.percents.empty() ? 8 : 1; }
  /// Enough to keep the back end busy, in bounded memory.
  std::int64_t runs_per_batch() const;

  /// [run][band], for runs in rising order. Throws FileError or Cancelled.
  std::vector<float> of_runs(const std::vector<FrameRun>& runs, const std::stop_token& stop) const;
  void of_spectrum(const float* density, float* out) const;

 private:
  Backend& backend_;
  const LevelsRequest& request_;
  Analysis analysis_;
  std::vector<cpu::WeightedBins> bands_;
  std::optional<cpu::LaneBands> in_lanes_;  ///< The quicker way for single frames on the CPU.
};

}  // namespace hopscope
