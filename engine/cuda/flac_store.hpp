#pragma once

#include <deque>

#include "engine/cuda/conveyor.hpp"
#include "engine/cuda/flac_packet.hpp"
#include "engine/source/recording.hpp"

namespace hopscope::cuda {

/// Decodes spans of FLAC on the GPU, and keeps the latest with all their channels. Its memory is used from the start
/// until it is full, and then cleared at once. One thread at a time.
class FlacStore {
 public:
  struct Entry {
    std::weak_ptr<const Recording> recording;
    flac::SpanWork span;
    bool has_failed = false;  ///< Known once it has been decoded.
  };

  /// Both must outlive it.
  FlacStore(const Stream& stream, Conveyor& conveyor) : stream_(stream), conveyor_(conveyor) {}

  /// Whether the GPU can take such a span at all.
  static bool can_hold(const FlacSpan& span, const FlacFormat& format);
  bool has_room_for(const FlacSpan& span, const FlacFormat& format) const;
  /// Unless so many samples, of all channels together, are likely to fit beside those held, it is cleared and grows.
  void make_room_for(std::int64_t samples);
  /// The same for one span that it can hold.
  void make_room_for(const FlacSpan& span, const FlacFormat& format);

  /// Null where no entry has that frame. An entry lasts until the store is cleared.
  const Entry* find(const std::shared_ptr<const Recording>& recording, std::int64_t frame) const;
  /// Sends the bytes of a span for which there is room. Throws FileError or Cancelled.
  const Entry& add(const std::shared_ptr<const Recording>& recording, const FlacSpan& span,
                   const std::stop_token& stop);
  /// Decodes all that have been added since it last did, and waits for that.
  void decode();
  void clear();

 private:
  const Stream& stream_;
  Conveyor& conveyor_;
  std::deque<Entry> entries_;
  std::size_t decoded_entries_ = 0;

  DeviceMemory words_;
  DeviceMemory samples_;
  std::int64_t used_words_ = 0;
  std::int64_t used_samples_ = 0;

  DeviceMemory packet_notes_;
  DeviceMemory table_;
  PinnedMemory failures_;
};

}  // namespace hopscope::cuda
