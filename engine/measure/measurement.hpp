#pragma once

#include "engine/measure/box_frames.hpp"
#include "engine/measure/probe.hpp"
#include "engine/scan/backends.hpp"
#include "engine/scan/level_scale.hpp"

namespace hopscope {

/// A box, measured from the samples with the plain STFT of the analysis's window, size and nominal hop.
struct Measurement {
  Box box;  ///< Cut to the signal.
  Peak peak;
  double peak_s = 0;
  double band_dbfs = floor_db;  ///< Mean power in the band; a steady tone inside it reads its own level.
  double centroid_hz = 0;       ///< Weighted by power.
  double hz_per_bin = 0;
  double first_bin_hz = 0;
  std::vector<float> mean_levels;  ///< Of every bin, in the analysis's unit.
  std::vector<float> max_levels;

  /// Puts those two spectra on this scale.
  void rescale_spectra(const LevelScale& scale);
};

/// Throws UsageError for a box outside the signal.
Measurement measure(const Backends& backends, const Signal& signal, const Analysis& analysis, const Box& box,
                    const std::stop_token& stop = {}, const Progress& progress = {});
/// The rest of that, for frames at hand. `mean_power` gets each bin's.
Measurement measure(const FrameReader& reader, const BoxFrames& frames, std::vector<float>& mean_power);

}  // namespace hopscope
