#include "engine/cross/shifted.hpp"

#include <numbers>

#include "engine/dsp/dft.hpp"
#include "engine/source/block_cache.hpp"

namespace hopscope {
namespace {

/// The shifting filter reaches so far to either side. Only the top few hertz below half the rate then come out wrong.
constexpr int shift_reach = 2048;
constexpr int shift_fft_size = 1 << 15;
constexpr int shift_block_samples = shift_fft_size - 2 * shift_reach;

/// Of a sinc under a squared Hann window, with the gain and the inverse transform's scale.
std::vector<std::complex<double>> shift_response(double fraction, double gain) {
  std::vector<double> taps(2 * shift_reach + 1);
  for (int index = 0; index < std::ssize(taps); ++index) {
    const double angle = std::numbers::pi * (index - shift_reach - fraction);
    const double taper = std::pow(std::cos(angle / (2 * shift_reach + 2)), 4);
    taps[index] = gain / shift_fft_size * taper * std::sin(angle) / angle;
  }
  RealDft dft(shift_fft_size);
  const auto response = dft.forward(taps);
  return {response.begin(), response.end()};
}

class ShiftedRecording final : public Recording {
 public:
  ShiftedRecording(std::shared_ptr<const Recording> source, double delay_samples, double gain, std::int64_t length)
      : Recording(source->rate_hz(), source->channels()),
        source_(std::move(source)),
        source_length_(source_->length()),
        whole_(std::llround(delay_samples)),
        gain_(static_cast<float>(gain)),
        length_(length) {
    const double fraction = delay_samples - static_cast<double>(whole_);
    if (fraction != 0) response_ = shift_response(fraction, gain);

    std::vector<Range> gaps;
    const auto add_gap = [&](Range gap) {
      if (gap.end > 0 && gap.begin < length) gaps.push_back(gap.within({0, length}));
    };
    add_gap({0, whole_});
    add_gap({source_length_ + whole_, length});
    const SharedGaps own = source_->gaps();
    for (const Range gap : own->all()) add_gap({gap.begin + whole_, gap.end + whole_});
    add_gaps(std::move(gaps));
  }

  std::int64_t length() const override { return length_; }
  bool is_decoded_on_demand() const override { return !response_.empty() || source_->is_decoded_on_demand(); }

  void read(Range range, float* out) const override {
    if (response_.empty()) {
      read_moved(range, out);
      for (float& sample : std::span(out, range.size() * channels())) sample *= gain_;
      return;
    }
    blocks_.visit(
        range, shift_block_samples, length_, [this](Range block) { return filtered(block); },
        [&](const float* samples, Range block, Range part) {
          out = std::copy_n(samples + (part.begin - block.begin) * channels(), part.size() * channels(), out);
        });
  }

 private:
  /// By the whole samples alone.
  void read_moved(Range range, float* out) const {
    std::fill_n(out, range.size() * channels(), 0.0F);
    const Range held = Range{range.begin - whole_, range.end - whole_}.within({0, source_length_});
    if (!held.empty()) source_->read(held, out + (held.begin + whole_ - range.begin) * channels());
  }

  std::vector<float> filtered(Range block) const {
    const auto count = static_cast<std::size_t>(channels());
    std::vector<float> around(shift_fft_size * count);
    read_moved({block.begin - shift_reach, block.begin - shift_reach + shift_fft_size}, around.data());

    std::vector<float> out(block.size() * count);
    std::vector<double> one(shift_fft_size);
    std::vector<std::complex<double>> product(response_.size());
    std::unique_ptr<RealDft> dft = borrow_dft();
    for (std::size_t channel = 0; channel < count; ++channel) {
      for (std::size_t n = 0; n < one.size(); ++n) one[n] = around[n * count + channel];
      std::ranges::transform(dft->forward(one), response_, product.begin(), std::multiplies());
      const auto result = dft->inverse(product).subspan(std::size_t{2} * shift_reach, block.size());
      for (std::size_t n = 0; n < result.size(); ++n) out[n * count + channel] = static_cast<float>(result[n]);
    }
    const std::scoped_lock lock(mutex_);
    spare_dfts_.push_back(std::move(dft));
    return out;
  }

  std::unique_ptr<RealDft> borrow_dft() const {
    const std::scoped_lock lock(mutex_);
    if (spare_dfts_.empty()) return std::make_unique<RealDft>(shift_fft_size);
    std::unique_ptr<RealDft> dft = std::move(spare_dfts_.back());
    spare_dfts_.pop_back();
    return dft;
  }

  std::shared_ptr<const Recording> source_;
  std::int64_t source_length_;
  std::int64_t whole_;
  float gain_;
  std::int64_t length_;
  std::vector<std::complex<double>> response_;  ///< Empty for a shift by whole samples.
  mutable BlockCache blocks_{std::size_t{128} << 20};
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<RealDft>> spare_dfts_;
};

class DifferenceRecording final : public Recording {
 public:
  DifferenceRecording(std::vector<Signal> signals, std::vector<Signal> others)
      : Recording(signals.front().rate_hz(), static_cast<int>(signals.size())),
        signals_(std::move(signals)),
        others_(std::move(others)) {}

  std::int64_t length() const override { return signals_.front().length; }

  void read(Range range, float* out) const override {
    std::vector<float> own(range.size());
    std::vector<float> other(range.size());
    for (std::size_t channel = 0; channel < signals_.size(); ++channel) {
      signals_[channel].read(range, own.data());
      others_.at(channel).read(range, other.data());
      for (std::size_t n = 0; n < own.size(); ++n) out[n * signals_.size() + channel] = own[n] - other[n];
    }
  }

 private:
  std::vector<Signal> signals_;
  std::vector<Signal> others_;
};

}  // namespace

std::shared_ptr<const Recording> shifted(std::shared_ptr<const Recording> source, double delay_samples, double gain,
                                         std::int64_t length) {
  return std::make_shared<ShiftedRecording>(std::move(source), delay_samples, gain, length);
}

std::shared_ptr<const Recording> difference_of(std::vector<Signal> signals, std::vector<Signal> others) {
  return std::make_shared<DifferenceRecording>(std::move(signals), std::move(others));
}

}  // namespace hopscope
