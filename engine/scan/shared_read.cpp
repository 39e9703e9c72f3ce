#include "engine/scan/shared_read.hpp"

#include <algorithm>

#include "engine/platform/per_thread.hpp"

namespace hopscope {
namespace {
constexpr std::int64_t shared_block_floats = 1 << 17;
}

/// One channel, from the blocks.
class SharedRead::StandIn final : public Recording {
 public:
  StandIn(SharedRead& shared, const Signal& signal)
      : Recording(signal.rate_hz(), 1), shared_(shared), channel_(signal.channel.index()), length_(signal.length) {}

  std::int64_t length() const override { return length_; }
  void read_ahead(SampleRange samples, const std::stop_token& stop) const override {
    shared_.recording_->read_ahead(samples, stop);
  }
  void read(Range range, float* out) const override {
    const auto read_block = [this](SampleRange samples) { return shared_.read_block(samples); };
    const auto copy = [&](const float* block, SampleRange held, SampleRange wanted) {
      out = std::copy_n(block + channel_ * held.size() + (wanted.begin - held.begin), wanted.size(), out);
    };
    shared_.blocks_.visit(range, shared_.block_length_, shared_.length_, read_block, copy);
  }

 private:
  SharedRead& shared_;
  std::int64_t channel_;
  std::int64_t length_;
};

SharedRead::SharedRead(std::shared_ptr<const Recording> recording, std::int64_t most_samples)
    : recording_(std::move(recording)),
      length_(recording_->length()),
      block_length_(shared_block_floats / recording_->channels()),
      blocks_(most_samples * sizeof(float)) {}

Signal SharedRead::stand_in_for(const Signal& signal) {
  if (signal.recording != recording_ || !signal.channel.is_single()) return signal;
  return Signal::of(std::make_shared<StandIn>(*this, signal));
}

std::vector<float> SharedRead::read_block(SampleRange samples) const {
  constexpr std::int64_t piece_length = 64;  // Short enough to stay in the cache while each channel has its turn.
  const std::int64_t channels = recording_->channels();
  const std::int64_t length = samples.size();
  auto& interleaved = of_this_thread([] { return std::vector<float>(shared_block_floats); });
  recording_->read(samples, interleaved.data());

  std::vector<float> block(length * channels);
  for (std::int64_t first = 0; first < length; first += piece_length) {
    const std::int64_t end = std::min(length, first + piece_length);
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      for (auto sample = first; sample < end; ++sample)
        block[channel * length + sample] = interleaved[sample * channels + channel];
    }
  }
  return block;
}

}  // namespace hopscope
