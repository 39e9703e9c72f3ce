#pragma once

#include <cstddef>
#include <optional>

#include "engine/base/range.hpp"

/// A recording's compressed bytes, for a back end that decodes them itself. FLAC's own frames are called packets here,
/// since a frame is one sample of each channel.
namespace hopscope {

struct FlacFormat {
  int channels = 0;
  int bits = 0;           ///< Of a sample.
  int packet_frames = 0;  ///< In every packet but the last.
};

/// Consecutive whole packets.
struct FlacSpan {
  Range frames;
  Range bytes;
};

/// Any thread may call. Both functions that read throw FileError.
class FlacStream {
 public:
  virtual ~FlacStream() = default;

  virtual FlacFormat format() const = 0;
  /// Packets that hold these frames, and perhaps some more. Nothing where the packets vary in length, or damage hides
  /// their borders. It does not look between its ends.
  virtual std::optional<FlacSpan> span_around(Range frames) const = 0;
  virtual void read_bytes(Range bytes, std::byte* out) const = 0;
};

}  // namespace hopscope
