#pragma once

#include <optional>
#include <vector>

#include "engine/platform/file.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// Decoded samples, appended by one thread while others read. Past a memory budget they go to a temporary file.
class SampleStore final : public Recording {
 public:
  static constexpr std::int64_t default_memory_bytes = 256 << 20;
  SampleStore(int rate_hz, int channels, std::int64_t memory_bytes = default_memory_bytes);

  /// Before any other thread reads it.
  void set_full_scale(float full_scale) { full_scale_ = full_scale; }
  float full_scale_at(std::int64_t /*sample*/) const override { return full_scale_; }

  /// Whole frames, interleaved and finite.
  void append(std::span<const float> samples);
  void finish() { growing_ = false; }

  std::int64_t length() const override { return length_; }
  bool is_growing() const override { return growing_; }
  void read(Range range, float* out) const override;

 private:
  static constexpr std::int64_t block_samples = 1 << 18;

  // The table never moves, and length_ publishes what is written, so readers need no lock.
  std::vector<std::unique_ptr<float[]>> blocks_;
  std::optional<File> spill_;
  float full_scale_ = 1;
  std::atomic<std::int64_t> length_ = 0;
  std::atomic<bool> growing_ = true;
};

}  // namespace hopscope
