#include "engine/source/sample_store.hpp"

#include <algorithm>

namespace hopscope {
namespace {
constexpr std::int64_t sample_bytes = sizeof(float);
}

SampleStore::SampleStore(int rate_hz, int channels, std::int64_t memory_bytes)
    : Recording(rate_hz, channels), blocks_(memory_bytes / sample_bytes / block_samples) {}

void SampleStore::append(std::span<const float> samples) {
  const std::int64_t in_memory = std::ssize(blocks_) * block_samples;
  std::int64_t at = length_ * channels();
  const std::int64_t end = at + std::ssize(samples);
  const float* from = samples.data();
  while (at < std::min(end, in_memory)) {
    auto& block = blocks_[at / block_samples];
    if (!block) block = std::make_unique_for_overwrite<float[]>(block_samples);
    const auto count = std::min(end - at, block_samples - at % block_samples);
    std::copy_n(from, count, &block[at % block_samples]);
    from += count;
    at += count;
  }
  if (at < end) {
    if (!spill_) spill_ = File::temporary();
    spill_->write((at - in_memory) * sample_bytes, from, (end - at) * sample_bytes);
  }
  length_ = end / channels();
}

void SampleStore::read(Range range, float* out) const {
  const std::int64_t in_memory = std::ssize(blocks_) * block_samples;
  std::int64_t at = range.begin * channels();
  const std::int64_t end = range.end * channels();
  while (at < std::min(end, in_memory)) {
    const auto count = std::min(end - at, block_samples - at % block_samples);
    out = std::copy_n(&blocks_[at / block_samples][at % block_samples], count, out);
    at += count;
  }
  if (at < end) spill_->read_exactly((at - in_memory) * sample_bytes, out, (end - at) * sample_bytes);
}

}  // namespace hopscope
