#pragma once

#include "engine/base/text.hpp"
#include "engine/listen/band_filter.hpp"

namespace hopscope {

enum class Demodulation {
  am,   ///< The amplitude, in full scale.
  fm,   ///< The frequency, in Hz from the middle of the band.
  usb,  ///< The band, with its lower edge moved to 0 Hz.
  lsb,  ///< The band upside down, with its upper edge there.
};
template <>
struct EnumNames<Demodulation> {
  static constexpr std::array names{"am", "fm", "usb", "lsb"};
};

/// What a receiver makes of one band of IQ: real samples at a rate of their own, on the same time axis.
Signal demodulated(const Signal& iq, Band band, Demodulation way);
/// The same for the ear. Broadcast FM, which is known by its width, then has its treble turned down again.
Signal demodulated_for_hearing(const Signal& iq, Band band, Demodulation way);

}  // namespace hopscope
