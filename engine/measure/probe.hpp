#pragma once

#include <optional>
#include <vector>

#include "engine/dsp/analysis.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

struct Peak {
  double hz = 0;
  double dbfs = 0;
  double level_db = 0;  ///< In the analysis's unit. As a density it is the nearest bin's.
  /// Finer digits of `hz` mean nothing: a hundredth of a bin, or less where the sine explains nearly all of the frame.
  double step_hz = 0;
};

/// One frame, read from the samples in double precision. Nothing in it depends on a view or a picture.
class Probe {
 public:
  /// The frame that starts at this sample.
  Probe(const Signal& signal, const Analysis& analysis, std::int64_t start, const std::stop_token& stop = {});
  /// The frame nearest to a time, on the analysis's nominal hop.
  static Probe at_time(const Signal& signal, const Analysis& analysis, double seconds,
                       const std::stop_token& stop = {});

  /// Each bin's level in the analysis's unit, from its window (or tapers, for the multitaper method).
  const std::vector<float>& levels() const { return levels_; }
  double hz_per_bin() const { return hz_per_bin_; }
  double first_bin_hz() const { return first_bin_hz_; }
  /// The floor outside the signal's band.
  float level_at(double hz) const;

  /// The strongest peak between two frequencies. Nothing where there is only silence or a slope.
  std::optional<Peak> peak_near(double low_hz, double high_hz) const;
  /// The sine that best fits the frame near `hz` and between two limits. A steady tone reads true with
  /// any window, between bins, near 0 Hz, and where the frame overhangs the signal.
  Peak fit(double hz, double low_hz, double high_hz) const;

 private:
  struct Fit {
    double explained;
    double amplitude;
  };
  Fit fit_at(double hz) const;
  Peak peak_at(double hz) const;
  std::int64_t bin_of(double hz) const;

  FrequencyAxis axis_;
  double rate_hz_;
  double hz_per_bin_;
  double first_bin_hz_;
  int size_;
  Unit unit_;
  int search_half_bins_;  ///< How far from the strongest bin a tone can be.

  std::vector<double> fit_weights_;
  std::vector<std::vector<double>> weighted_;  ///< The real samples times those, or else I and Q.
  double energy_ = 0;                          ///< Of the samples, under those weights.
  double weight_sum_ = 0;
  std::vector<float> levels_;
};

}  // namespace hopscope
