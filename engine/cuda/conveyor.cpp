#include "engine/cuda/conveyor.hpp"

#include "engine/base/stopwatch.hpp"

namespace hopscope::cuda {

Conveyor::Conveyor(const Stream& stream, std::byte* pinned)
    : stream_(stream), slots_{Slot{pinned}, Slot{pinned + buffer_bytes}} {}

void Conveyor::send(Range items, std::int64_t item_bytes, const Reader& read, void* device,
                    const std::stop_token& stop) {
  const std::int64_t load_items = buffer_bytes / item_bytes;
  const std::int64_t read_items = load_items / 4;  // A whole buffer from a slow disk would hold up a stop.
  for (auto first = items.begin; first < items.end; first += load_items) {
    const Range load = items.within({first, first + load_items});
    Slot& slot = slots_.at(++turn_ % slots_.size());
    slot.sent.synchronize();

    const Stopwatch reading;
    for (auto at = load.begin; at < load.end; at += read_items) {
      throw_if_stopped(stop);
      read(load.within({at, at + read_items}), slot.buffer + (at - load.begin) * item_bytes);
    }
    read_ms_ += reading.elapsed_ms();

    check(cudaMemcpyAsync(static_cast<std::byte*>(device) + (load.begin - items.begin) * item_bytes, slot.buffer,
                          load.size() * item_bytes, cudaMemcpyHostToDevice, stream_.get()),
          "upload samples");
    slot.sent.record(stream_);
  }
}

}  // namespace hopscope::cuda
