#include "engine/cuda/sample_cache.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "engine/backend/buffer_recording.hpp"
#include "engine/cuda/device_buffer.hpp"

namespace hopscope::cuda {
namespace {

constexpr std::int64_t page_samples = 1 << 18;
constexpr std::int64_t piece_samples = 1 << 25;

/// Null unless its samples lie in a buffer on the GPU.
const void* device_data_of(const Signal& signal) {
  const auto* const held = dynamic_cast<const BufferRecording*>(signal.recording.get());
  return held != nullptr && held->buffer().host_data() == nullptr ? DeviceBuffer::floats_of(held->buffer()) : nullptr;
}

}  // namespace

std::vector<SampleRange> SampleCache::Resident::missing_pages(SampleRange samples) const {
  std::vector<SampleRange> pages;
  for (auto page = samples.begin / page_samples; page * page_samples < samples.end; ++page) {
    if (has_page[page]) continue;
    if (pages.empty() || pages.back().end != page * page_samples) pages.emplace_back(page * page_samples, 0);
    pages.back().end = std::min(length, (page + 1) * page_samples);
  }
  return pages;
}

bool SampleCache::Resident::holds(const Signal& signal) const {
  return recording.lock() == signal.recording && channel == signal.channel && length == signal.length;
}

std::int64_t SampleCache::missing_samples(const Signal& signal, SampleRange samples) const {
  samples = samples.within({0, signal.length});
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(residents_, [&](const Resident& held) { return held.holds(signal); });
  if (found == residents_.end() || samples.empty()) return samples.size();
  std::int64_t missing = 0;
  for (const SampleRange pages : found->missing_pages(samples)) missing += pages.size();
  return missing;
}

void SampleCache::clear() {
  const std::scoped_lock lock(mutex_);
  residents_.clear();
  uploader_.forget_samples();
}

SampleCache::Resident* SampleCache::resident(const Signal& signal, Role role) {
  if (!keeps_signals_) return nullptr;
  const std::scoped_lock lock(mutex_);
  residents_.remove_if([](const Resident& resident) { return resident.recording.expired(); });
  const auto found = std::ranges::find_if(residents_, [&](const Resident& held) { return held.holds(signal); });
  if (found != residents_.end()) {
    residents_.splice(residents_.begin(), residents_, found);
    return &residents_.front();
  }
  const auto bytes = static_cast<std::size_t>(signal.length * sample_bytes(signal));
  // Most of a timeline is never looked at closely.
  constexpr std::size_t most_bytes_of_many_files = std::size_t{2} << 30;
  if (signal.recording->has_many_files() && bytes > most_bytes_of_many_files) return nullptr;
  if (bytes > budget_bytes_ || signal.recording->is_growing() || signal.recording->is_read_once()) return nullptr;
  const bool spares_latest = role == Role::partner && !residents_.empty();
  if (spares_latest && bytes + residents_.front().memory.bytes() > budget_bytes_) return nullptr;

  std::size_t total = bytes;
  residents_.remove_if([&](const Resident& resident) { return (total += resident.memory.bytes()) > budget_bytes_; });
  Resident fresh{
      signal.recording, signal.channel, signal.length, {}, std::vector<bool>(ceil_div(signal.length, page_samples))};
  try {
    fresh.memory.reserve(bytes);
  } catch (const OutOfMemory&) {  // Other programs have taken memory since the budget was set.
    budget_bytes_ = std::min(budget_bytes_, total) / 2;
    residents_.resize(spares_latest ? 1 : 0);
    return nullptr;
  }
  return &residents_.emplace_front(std::move(fresh));
}

std::int64_t SampleCache::longest_piece(const Signal& signal, SampleRange samples, Role role) {
  if (device_data_of(signal) != nullptr) return std::numeric_limits<std::int64_t>::max();
  const Resident* held = resident(signal, role);
  if (held == nullptr) return std::min(piece_samples, static_cast<std::int64_t>(budget_bytes_) / sample_bytes(signal));
  return held->missing_pages(samples.within({0, signal.length})).empty() ? std::numeric_limits<std::int64_t>::max()
                                                                         : piece_samples;
}

DeviceSamples SampleCache::acquire(const Signal& signal, SampleRange samples, Role role, const std::stop_token& stop,
                                   StageTimes& times) {
  samples = samples.within({0, signal.length});
  const bool is_int16 = signal.is_int16();
  const bool is_complex = signal.is_complex();
  if (samples.empty()) return {nullptr, {}, is_int16, is_complex};

  if (const void* const data = device_data_of(signal)) return {data, {0, signal.length}, is_int16, is_complex};

  if (Resident* held = resident(signal, role)) {
    const SampleTarget target{held->memory.as(), 0, is_int16, signal.values_per_sample()};
    const std::vector<SampleRange> missing = held->missing_pages(samples);
    times += uploader_.send(signal, missing, target, stop);
    const std::scoped_lock lock(mutex_);
    for (const SampleRange pages : missing) {
      std::fill(held->has_page.begin() + pages.begin / page_samples,
                held->has_page.begin() + ceil_div(pages.end, page_samples), true);
    }
    return {target.place_of(samples.begin), samples, is_int16, is_complex};
  }

  stream_.synchronize();  // The last piece's kernel may still be reading the window.
  const auto bytes = static_cast<std::size_t>(samples.size() * sample_bytes(signal));
  // Growing waits for the whole device, so it goes in large steps.
  DeviceMemory& memory = role == Role::partner ? partners_window_ : window_;
  std::byte* const window = memory.reserve(std::max(bytes, std::min(std::bit_ceil(bytes), budget_bytes_)));
  times += uploader_.send(signal, {samples}, {window, samples.begin, is_int16, signal.values_per_sample()}, stop);
  return {window, samples, is_int16, is_complex};
}

void SampleCache::send_floats(const Signal& signal, SampleRange samples, float* device, const std::stop_token& stop) {
  stream_.synchronize();  // The memory may be from the stream's pool, and other streams are to write it.
  uploader_.send(signal, {samples},
                 {reinterpret_cast<std::byte*>(device), samples.begin, false, signal.values_per_sample()}, stop);
}

}  // namespace hopscope::cuda
