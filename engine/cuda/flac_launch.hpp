#pragma once

#include <span>

#include "engine/cuda/flac_packet.hpp"
#include "engine/cuda/resources.hpp"

namespace hopscope::cuda {

/// Decodes some spans, of which `on_device` is a copy, and sets has_failed[index] of each that it cannot. It does not
/// wait.
void decode_spans(std::span<const flac::SpanWork> spans, const flac::SpanWork* on_device, int* has_failed,
                  const Stream& stream);

}  // namespace hopscope::cuda
