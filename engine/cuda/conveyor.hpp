#pragma once

#include <array>
#include <functional>
#include <stop_token>
#include <utility>

#include "engine/base/range.hpp"
#include "engine/cuda/resources.hpp"

namespace hopscope::cuda {

/// One thread's way across the bus. It fills one pinned buffer while the other is on its way.
class Conveyor {
 public:
  static constexpr std::int64_t buffer_bytes = 1 << 20;
  static constexpr std::int64_t pinned_bytes = 2 * buffer_bytes;
  /// Puts some of the items that are to be sent at the start of a buffer.
  using Reader = std::function<void(Range items, std::byte* buffer)>;

  /// The stream and so many pinned bytes must outlive it.
  Conveyor(const Stream& stream, std::byte* pinned);

  /// Sends items to consecutive places from `device` on. It does not wait for the last of them.
  void send(Range items, std::int64_t item_bytes, const Reader& read, void* device, const std::stop_token& stop);
  /// The time spent in readers since this was last asked.
  double take_read_ms() { return std::exchange(read_ms_, 0); }

 private:
  struct Slot {
    std::byte* buffer = nullptr;
    Event sent = {};
  };

  const Stream& stream_;
  std::array<Slot, 2> slots_;
  std::size_t turn_ = 0;
  double read_ms_ = 0;
};

}  // namespace hopscope::cuda
