#pragma once

#include "engine/api/call.hpp"
#include "ui/figure/spectrum_plot.hpp"
#include "ui/model/readings.hpp"

namespace hopscope {

/// What the spectrum panel shows: of each side, the selection or else one frame.
struct SpectraRequest {
  struct Source {
    Signal signal;
    Analysis analysis;
    int steps_per_bin = 1;
    std::string name;  ///< "A" or "B" in a comparison.
    SharedCalibration calibration = nullptr;

    LevelScale scale() const { return {analysis.unit, calibration, signal.unit()}; }
    bool operator==(const Source&) const = default;
  };

  std::vector<Source> sources;  ///< The active side, or the one under the pointer, comes first.
  std::optional<Box> selection;
  double seconds = 0;

  /// For a plot of this band and width. The state needs an input.
  static SpectraRequest of(const ViewState& state, const Readings& readings, const Viewport& band, int width_px);
  /// "Frame at 2.500 s" or "Selection, 1.000 to 2.000 s", after whose it is.
  std::string subject() const;
  bool operator==(const SpectraRequest&) const = default;
};

struct Spectra {
  SpectraRequest request;
  std::vector<Measurement> of_source;  ///< Without levels where a source has no sound there.

  /// Where the readings have it all already.
  static std::optional<Spectra> from(const SpectraRequest& request, const Readings& readings);
  /// Throws UsageError, FileError or Cancelled.
  static Spectra compute(const SpectraRequest& request, const api::Call& call);

  /// The curves and the unit.
  SpectrumPlot plot() const;
  /// Of the first source, with its bins only.
  std::string table(const Viewport& band) const;
};

}  // namespace hopscope
