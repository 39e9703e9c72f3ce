#pragma once

#include "engine/measure/box_frames.hpp"
#include "engine/measure/sample_figures.hpp"
#include "engine/scan/frame_reader.hpp"

namespace hopscope {

/// All of a box's energy, in slices. The frames that reach over its ends count too, with silence in place of what lies
/// outside. So nothing of a call is lost in a tight box, and nothing of its neighbour is let in.
class BoxEnergy {
 public:
  /// A frame, or in a long box the mean of several.
  struct Slice {
    SampleRange samples;
    double frames = 0;  ///< That it stands for.
    std::span<const float> power;
    double band_energy = 0;  ///< Of one frame.
  };

  /// The frames must outlive it.
  BoxEnergy(const FrameReader& reader, const BoxFrames& frames);

  /// From the first recorded sample of the box to its last.
  static Range span_of(const BoxFrames& frames);
  Range span() const { return span_; }
  const std::vector<Slice>& slices() const { return slices_; }
  /// The sum of the window's squares over these places in a frame.
  double taper_energy(Range places) const;

  /// Each of the band's bins' part in the box's mean square.
  std::vector<float> spectrum() const;
  /// Each slice's energy in the band, dealt out among the blocks by what they gave to that slice. That takes the
  /// window's smear out of the times, as far as the band has the block's sound.
  std::vector<double> over_time(const SampleFigures& samples) const;
  /// The mean square in the band, of the frames nearby that hold no other event. 0 where there are none.
  double background() const;

 private:
  /// With a very short hop, not every frame at the edges is needed.
  std::int64_t edge_stride() const { return std::max<std::int64_t>(1, size_ / 8 / job_.frames.hop); }
  void add_edge_runs(Range starts, SampleRange heard, std::vector<FrameRun>& runs) const;
  /// On both sides, as far as the box is long. A narrow band needs more frames for a steady estimate.
  void add_background_runs(std::vector<FrameRun>& runs) const;
  void add_inner_slices(std::size_t position);
  Slice with_energy(Slice slice) const;

  const BoxFrames& frames_;
  const ColumnJob& job_;
  int size_;
  Range span_;
  std::vector<float> spectra_;
  std::vector<Slice> slices_;  ///< In order of time.
  double coverage_ = 0;        ///< The squared weights of all frames, summed over the box's samples.
  std::vector<double> background_;
};

}  // namespace hopscope
