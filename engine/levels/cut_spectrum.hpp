#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/base/range.hpp"
#include "engine/cpu/frame_fft.hpp"

namespace hopscope {

/// The energy at each frequency of samples that were cut out of a longer sound.
///
/// A window would weigh down whatever lies near the cut. Without one, the cut is a click, which spreads a loud tone
/// over all bands. So the samples are transformed as they are, and again with the sound carried on past the cut, by
/// prediction, and faded out. Carrying on only adds energy. Where the spectrum falls all the same, that was the click,
/// and it is given back to the frequencies that rose. The total stays the sum of the samples' squares.
///
/// That leaves a trace of the click, which matters where a short cut has faint sound above loud hum or rumble. The loud
/// part is then filtered out, and the higher frequencies are taken from what is left.
///
/// One thread at a time may use it.
class CutSpectrum {
 public:
  struct Cut {
    std::span<const float> samples;
    // How the sound goes on, from each end outwards. Empty at an end that fades out by itself.
    std::vector<float> before = {};
    std::vector<float> after = {};
  };

  /// One cut of real samples, or those of I and Q.
  using Cuts = std::span<const Cut>;

  /// The three parts of a cut must fit into this size together.
  explicit CutSpectrum(int fft_size);

  /// For each bin. Valid until the next call.
  std::span<const float> energies(Cuts cuts);

 private:
  /// Into spectrum_, with no more than so many samples carried on at each end.
  void transform(const Cut& cut, std::size_t carried_samples);
  void take_energies(Cuts cuts, std::size_t carried_samples, std::vector<float>& energies);
  void take_two_sided_energies(Cuts cuts, std::size_t carried_samples, std::vector<float>& energies);
  /// Into least_, and as they were before into as_cut_.
  void clear_clicks(Cuts cuts);
  /// The bins over which a filter must rise to take out the loudest part, if its click matters above them.
  std::optional<Range> slope_above_loudest() const;
  /// Its samples lie in filtered_.
  Cut high_passed(const Cut& cut, Range slope);

  int fft_size_;
  std::shared_ptr<const cpu::FrameFft> fft_;
  cpu::Floats samples_;
  cpu::Floats no_taper_;
  cpu::Floats scratch_;
  cpu::Spectra spectrum_;
  std::vector<float> filtered_;
  std::vector<float> result_;
  std::vector<float> as_cut_;
  std::vector<float> least_;
  std::vector<float> carried_far_;
  std::vector<float> carried_less_;
};

}  // namespace hopscope
