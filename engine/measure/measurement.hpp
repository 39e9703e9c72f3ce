#pragma once

#include "engine/dsp/viewport.hpp"
#include "engine/measure/probe.hpp"
#include "engine/render/backend.hpp"

namespace hopscope {

/// A box, measured from the samples with the plain STFT of the analysis's window, size and nominal hop.
struct Measurement {
  Box box;  ///< Cut to the signal.
  Peak peak;
  double peak_s = 0;
  double band_dbfs = floor_db;  ///< Mean power in the band; a steady tone inside it reads its own level.
  double centroid_hz = 0;       ///< Weighted by power.
  double hz_per_bin = 0;
  std::vector<float> mean_levels;  ///< Of every bin, in the analysis's unit.
  std::vector<float> max_levels;
};

/// The part of a box inside a signal. Throws UsageError, starting with `what`, where there is none.
Box cut_to_signal(const Box& box, const Signal& signal, std::string_view what);

/// Throws UsageError for a box outside the signal.
Measurement measure(Backend& backend, const Signal& signal, const Analysis& analysis, const Box& box,
                    const std::stop_token& stop = {}, const Progress& progress = {});

}  // namespace hopscope
