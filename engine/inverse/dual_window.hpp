#pragma once

#include "engine/dsp/analysis.hpp"

namespace hopscope {

/// The weights with which frames add up to their signal again. Of all such weights, these bring changed frames back
/// with the least error (Griffin and Lim, 1984).
struct DualWindow {
  std::vector<double> window;
  std::vector<double> weights;
  /// The share of all samples that no frame holds. They come back as zeros.
  double missed_share = 0;
  /// By how much rounding errors grow. It is 1 or less where frames overlap well.
  double error_gain = 0;

  static DualWindow of(const Analysis& analysis);

  /// "With hann, size 256 and hop 512, 50 % of the samples count in no frame". Nothing where none is missed.
  std::optional<std::string> missed_phrase(const Analysis& analysis) const;
  /// Throws UsageError with that phrase.
  void require_every_sample(const Analysis& analysis) const;
};

}  // namespace hopscope
