#pragma once

#include "engine/backend/backend.hpp"

namespace hopscope {

/// Complex spectra, laid out [row][frame][bin] without gaps.
struct SpectrumArray {
  const float* data = nullptr;
  std::int64_t rows = 1;
  std::int64_t frames = 0;
  std::int64_t bins = 0;
};

/// The way back from ArrayStft's complex values, by least squares. Any thread
/// may use it.
class ArrayInverse {
 public:
  /// Throws UsageError, also where the hop misses samples.
  explicit ArrayInverse(const Analysis& analysis);

  /// How many samples so many frames stand for. Throws UsageError where the
  /// bins do not suit the analysis.
  std::int64_t length_of(std::int64_t frames, std::int64_t bins) const;
  /// Writes `length` samples for each row, with zeros past the last frame. Both
  /// arrays are in the back end's memory. Throws Cancelled.
  void run(const SpectrumArray& spectra, float* out, std::int64_t length, Backend& backend,
           const std::stop_token& stop) const;

 private:
  Analysis analysis_;
  std::shared_ptr<const Tapers> window_;
  std::shared_ptr<const Tapers> no_window_;
};

}  // namespace hopscope
