#pragma once

#include <stop_token>

#include "engine/audio/bytes.hpp"

namespace hopscope {

/// Whether these bytes of a FLAC stream are exactly the packets with these numbers, all undamaged. It decodes nothing,
/// and so runs at the speed of reading. False also for packets of varying length, which are numbered otherwise.
/// Throws FileError and Cancelled.
bool holds_intact_packets(const Splice& stream, Range bytes, Range packet_numbers, const std::stop_token& stop);

}  // namespace hopscope
