#include "engine/cuda/uploader.hpp"

#include <numeric>
#include <utility>

#include "engine/base/stopwatch.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope::cuda {
namespace {

constexpr std::size_t slot_bytes = Uploader::page_samples * sizeof(float);

/// In pieces, since a whole page from a slow disk would hold up a stop for seconds.
void read_page(const Signal& signal, Range page, std::byte* buffer, const std::stop_token& stop) {
  constexpr std::int64_t piece_samples = 1 << 16;
  for (auto first = page.begin; first < page.end; first += piece_samples) {
    throw_if_stopped(stop);
    const Range piece = page.within({first, first + piece_samples});
    if (signal.is_int16()) {
      signal.read_int16(piece, reinterpret_cast<std::int16_t*>(buffer) + (first - page.begin));
    } else {
      signal.read(piece, reinterpret_cast<float*>(buffer) + (first - page.begin));
    }
  }
}

}  // namespace

Uploader::Uploader(int streams) : feeders_(std::min(streams, core_count())) {
  std::byte* next = pinned_.reserve(2 * feeders_.size() * slot_bytes);
  for (auto& feeder : feeders_) {
    for (auto& slot : feeder.slots) slot.buffer = std::exchange(next, next + slot_bytes);
  }
}

StageTimes Uploader::send(const Signal& signal, const std::vector<Range>& pages, std::byte* device, std::int64_t first,
                          const Stream& consumer, const std::stop_token& stop) {
  if (pages.empty()) return {};
  const Stopwatch stopwatch;
  const int threads =
      std::max(1, static_cast<int>(std::min({feeders_.size(), pages.size(), std::size_t(available_threads())})));
  std::vector<double> read_ms(threads);
  const auto send_page = [&](Range page, std::byte* buffer, const Stream& stream, int worker) {
    const Stopwatch reading;
    read_page(signal, page, buffer, stop);
    read_ms[worker] += reading.elapsed_ms();
    check(cudaMemcpyAsync(device + (page.begin - first) * sample_bytes(signal), buffer,
                          page.size() * sample_bytes(signal), cudaMemcpyHostToDevice, stream.get()),
          "upload samples");
  };
  if (feeders_.empty()) {
    std::vector<std::byte> pageable(slot_bytes);
    for (const Range page : pages) send_page(page, pageable.data(), consumer, 0);
  } else {
    const auto send_pinned = [&](std::int64_t index, int worker) {
      Feeder& feeder = feeders_[worker];
      Slot& slot = feeder.slots.at(++feeder.turn % 2);
      slot.sent.synchronize();
      send_page(pages[index], slot.buffer, feeder.stream, worker);
      slot.sent.record(feeder.stream);
    };
    try {
      parallel_for(std::ssize(pages), send_pinned, threads);
    } catch (...) {
      for (const auto& feeder : feeders_) feeder.stream.synchronize();  // No stale page may land after a later one.
      throw;
    }
    for (int worker = 0; worker < threads; ++worker) feeders_[worker].done.order(feeders_[worker].stream, consumer);
  }
  StageTimes times;
  times.read_ms = std::accumulate(read_ms.begin(), read_ms.end(), 0.0) / threads;
  times.upload_ms = stopwatch.elapsed_ms() - times.read_ms;
  return times;
}

}  // namespace hopscope::cuda
