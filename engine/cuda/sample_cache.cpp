#include "engine/cuda/sample_cache.hpp"

#include <algorithm>
#include <limits>

namespace hopscope::cuda {
namespace {

constexpr std::int64_t page_samples = Uploader::page_samples;
constexpr std::int64_t piece_samples = 1 << 25;

}  // namespace

std::vector<Range> SampleCache::Resident::missing_pages(SampleRange samples) const {
  std::vector<Range> pages;
  for (auto page = samples.begin / page_samples; page * page_samples < samples.end; ++page) {
    if (!has_page[page]) pages.push_back({page * page_samples, std::min(length, (page + 1) * page_samples)});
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
  return std::ssize(found->missing_pages(samples)) * page_samples;
}

void SampleCache::clear() {
  const std::scoped_lock lock(mutex_);
  residents_.clear();
}

SampleCache::Resident* SampleCache::resident(const Signal& signal) {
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
  std::size_t total = bytes;
  residents_.remove_if([&](const Resident& resident) { return (total += resident.memory.bytes()) > budget_bytes_; });
  Resident fresh{
      signal.recording, signal.channel, signal.length, {}, std::vector<bool>(ceil_div(signal.length, page_samples))};
  try {
    fresh.memory.reserve(bytes);
  } catch (const OutOfMemory&) {  // Other programs have taken memory since the budget was set.
    budget_bytes_ = std::min(budget_bytes_, total) / 2;
    residents_.clear();
    return nullptr;
  }
  return &residents_.emplace_front(std::move(fresh));
}

std::int64_t SampleCache::longest_piece(const Signal& signal, SampleRange samples) {
  const Resident* held = resident(signal);
  if (held == nullptr) return std::min(piece_samples, static_cast<std::int64_t>(budget_bytes_) / sample_bytes(signal));
  return held->missing_pages(samples.within({0, signal.length})).empty() ? std::numeric_limits<std::int64_t>::max()
                                                                         : piece_samples;
}

DeviceSamples SampleCache::acquire(const Signal& signal, SampleRange samples, const Stream& stream,
                                   const std::stop_token& stop, StageTimes& times) {
  samples = samples.within({0, signal.length});
  if (samples.empty()) return {nullptr, {}, signal.is_int16()};
  if (Resident* held = resident(signal)) {
    const auto pages = held->missing_pages(samples);
    times += uploader_.send(signal, pages, held->memory.as(), 0, stream, stop);
    const std::scoped_lock lock(mutex_);
    for (const Range page : pages) held->has_page[page.begin / page_samples] = true;
    return {held->memory.as() + samples.begin * sample_bytes(signal), samples, signal.is_int16()};
  }
  std::vector<Range> pages;
  for (auto at = samples.begin; at < samples.end; at += page_samples)
    pages.push_back(samples.within({at, at + page_samples}));
  stream.synchronize();  // The last piece's kernel may still be reading the window.
  std::byte* window = window_.reserve(samples.size() * sample_bytes(signal));
  times += uploader_.send(signal, pages, window, samples.begin, stream, stop);
  return {window, samples, signal.is_int16()};
}

}  // namespace hopscope::cuda
