#pragma once

#include <vector>

#include "engine/source/recording.hpp"

namespace hopscope {

/// Where a run of samples comes from, in a recording that is put together from others.
struct Origin {
  SampleRange samples;
  /// Null where there is no better way to them than to read the recording that they are part of.
  std::shared_ptr<const Recording> source = nullptr;
  std::int64_t first = 0;                         ///< The place of samples.begin in the source.
  std::optional<Channel> channel = std::nullopt;  ///< Set where only this signal of the source is taken.
  float gain = 1;

  SampleRange in_source() const { return {first, first + samples.size()}; }
  /// The same for those that lie at these places of the source.
  Origin cut_to(SampleRange places) const {
    places = places.within(in_source());
    const std::int64_t shift = samples.begin - first;
    return {{places.begin + shift, places.end + shift}, source, places.begin, channel, gain};
  }
};

/// Follows some of a signal's samples down to recordings that are made of no others. The origins are in order, and each
/// has a channel. What lies between them is silent.
std::vector<Origin> origins_of(const Signal& signal, SampleRange samples);

}  // namespace hopscope
