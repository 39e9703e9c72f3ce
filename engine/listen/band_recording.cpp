#include "engine/listen/band_recording.hpp"

#include <algorithm>
#include <mutex>

namespace hopscope {
namespace {

class BandRecording final : public Recording {
 public:
  BandRecording(const Signal& signal, Band band)
      : Recording(signal.recording->rate_hz(), 1), length_(signal.length), filter_(signal, band) {}

  std::int64_t length() const override { return length_; }

  void read(Range range, float* out) const override {
    const std::scoped_lock lock(mutex_);
    for (auto at = range.begin; at < range.end;) {
      if (at < held_.begin || at >= held_.end) filter_from(at);
      const Range part = range.within({at, held_.end});
      out = std::copy_n(block_.begin() + (at - held_.begin), part.size(), out);
      at = part.end;
    }
  }

 private:
  void filter_from(std::int64_t first) const {
    const Range range{first, first + filter_.block_samples()};
    held_ = {};  // In case reading fails.
    block_.resize(range.size());
    filter_.read(range, block_.data());
    held_ = range;
  }

  std::int64_t length_;
  mutable std::mutex mutex_;
  mutable BandFilter filter_;
  mutable Range held_;
  mutable std::vector<float> block_;
};

}  // namespace

Signal band_of(const Signal& signal, Band band) { return Signal::of(std::make_shared<BandRecording>(signal, band)); }

}  // namespace hopscope
