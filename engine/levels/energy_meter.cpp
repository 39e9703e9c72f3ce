#include "engine/levels/energy_meter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "engine/base/limits.hpp"
#include "engine/cpu/vector_ops.hpp"
#include "engine/dsp/fft_sizes.hpp"
#include "engine/dsp/prediction.hpp"

namespace hopscope {
namespace {

constexpr int hops_per_frame = 3;
/// The sound is carried on past a cut for up to this share of a frame, or of a short piece.
constexpr int carried_divisor = 6;

/// Samples in memory, for a back end. They must outlive its work.
class HeldSamples final : public Recording {
 public:
  HeldSamples(std::span<const float> samples, double rate_hz) : Recording(rate_hz, 1), samples_(samples) {}
  std::int64_t length() const override { return std::ssize(samples_); }
  bool is_read_once() const override { return true; }
  void read(Range range, float* out) const override { std::copy_n(samples_.data() + range.begin, range.size(), out); }

 private:
  std::span<const float> samples_;
};

/// Floats are summed only within blocks, so that a long piece loses no precision.
template <class SumOfBlock>
double mean_by_blocks(std::span<const float> samples, SumOfBlock sum_of_block) {
  constexpr std::size_t block_samples = 4096;
  double sum = 0;
  for (std::size_t first = 0; first < samples.size(); first += block_samples)
    sum += sum_of_block(samples.subspan(first, std::min(block_samples, samples.size() - first)));
  return sum / static_cast<double>(samples.size());
}

/// A power of two, or 1.25 or 1.5 times one, so that pieces of any length share a few plans.
int fft_size_from(std::size_t samples) {
  constexpr std::size_t least_size = 256;
  const std::size_t power = std::bit_ceil(std::max(samples, least_size));
  for (const std::size_t size : {power / 8 * 5, power / 8 * 6}) {
    if (size >= std::max(samples, least_size)) return static_cast<int>(size);
  }
  return static_cast<int>(power);
}

/// As many as prediction looks at, and at least `count`.
std::vector<float> towards_start(std::span<const float> samples, std::size_t count) {
  constexpr std::size_t for_prediction = 4096;
  const auto first = samples.first(std::min(samples.size(), std::max(count, for_prediction)));
  return {first.rbegin(), first.rend()};
}

}  // namespace

int EnergyMeter::frame_size_for(const LevelsRequest& request) {
  constexpr int step = 2 * hops_per_frame;
  constexpr int least_size = 4 * step;
  constexpr int largest_size = 1'032'192;
  int size = static_cast<int>(ceil_div(std::clamp(request.analysis.size, least_size, largest_size), step)) * step;
  while (!is_quick_size(size)) size += step;
  return size;
}

EnergyMeter::EnergyMeter(const LevelsRequest& request, Response response)
    : request_(request),
      response_(std::move(response)),
      size_(frame_size_for(request)),
      hop_(size_ / hops_per_frame),
      bands_(request.bands().size()) {}

void EnergyMeter::make_windows() {
  constexpr double sum_of_squares = 9.0 / 8;
  for (const double weight : make_window({WindowType::hann}, size_))
    hann_.push_back(static_cast<float>(weight / std::sqrt(sum_of_squares)));

  // The tail has the weight of the two frames that would have followed the last.
  for (int n = 0; n < 2 * hop_; ++n) rise_.push_back(std::hypot(hann_[n], n >= hop_ ? hann_[n - hop_] : 0));
}

void EnergyMeter::add_cut(const CutSpectrum::Cut& cut, int fft_size, double stands_for_samples, Frames& frames) {
  auto known = transforms_.find(fft_size);
  if (known == transforms_.end()) {
    known = transforms_
                .emplace(fft_size, Transform{CutSpectrum(fft_size),
                                             BandWeights(request_, response_, fft_size, BandWeights::Bins::energies)})
                .first;
  }
  frames.samples.push_back(stands_for_samples);
  frames.powers.resize(frames.powers.size() + bands_);
  const auto powers = std::span(frames.powers).last(bands_);
  known->second.weights.sum(known->second.spectrum.energies(cut).data(), powers.data());
  for (float& power : powers) power /= static_cast<float>(stands_for_samples);
}

void EnergyMeter::add_whole(std::span<const float> samples, Frames& frames) {
  const std::size_t most_carried = samples.size() / carried_divisor;
  const CutSpectrum::Cut cut{.samples = samples,
                             .before = predict_onward(towards_start(samples, 0), most_carried),
                             .after = predict_onward(samples, most_carried)};
  add_cut(cut, fft_size_from(samples.size() + 2 * most_carried), static_cast<double>(samples.size()), frames);
}

/// A spectrum is the same backwards, so the head is a tail too.
void EnergyMeter::add_end(std::span<const float> towards_end, std::int64_t unframed_samples, Frames& frames) {
  const auto own = towards_end.last(rise_.size() + unframed_samples);
  weighted_.assign(own.begin(), own.end());
  std::ranges::transform(rise_, own, weighted_.begin(), std::multiplies());
  const double stands_for_samples =
      cpu::dot(rise_.data(), rise_.data(), rise_.size()) + static_cast<double>(unframed_samples);
  add_cut({.samples = weighted_, .after = predict_onward(towards_end, size_ / carried_divisor)}, size_,
          stands_for_samples, frames);
}

void EnergyMeter::add_frames(std::span<const float> samples, std::int64_t count, Frames& frames,
                             const FrameReader& reader) {
  constexpr std::int64_t fewest_for_backend = 24;  // Fewer do not repay setting it up.
  if (count < fewest_for_backend) {
    weighted_.resize(size_);
    for (std::int64_t frame = 0; frame < count; ++frame) {
      std::ranges::transform(hann_, samples.subspan(frame * hop_), weighted_.begin(), std::multiplies());
      add_cut({.samples = weighted_}, size_, hop_, frames);
    }
    return;
  }

  if (!on_backend_)
    on_backend_.emplace(reader.backend().is_gpu(), request_, response_, Analysis{.size = size_, .hop = hop_});
  const std::vector<FrameRun> runs = on_backend_->runs_of(0, count);
  const std::vector<float> powers =
      on_backend_->of_runs(Signal::of(std::make_shared<HeldSamples>(samples, request_.signal.rate_hz())), runs, reader);
  for (const FrameRun& run : runs) frames.samples.push_back(static_cast<double>(run.frames * hop_));
  frames.powers.insert(frames.powers.end(), powers.begin(), powers.end());
}

EnergyMeter::Frames EnergyMeter::measure(std::vector<float>& samples, const FrameReader& reader) {
  const auto offset = static_cast<float>(mean_by_blocks(samples, cpu::sum_of));
  for (float& sample : samples) sample -= offset;

  if (request_.is_plain_sum() && request_.percents.empty() && response_.points.empty()) {
    const double mean_square = mean_by_blocks(
        samples, [](std::span<const float> block) { return cpu::dot(block.data(), block.data(), block.size()); });
    const double per_hz = request_.analysis.unit == Unit::psd ? 2 / request_.signal.rate_hz() : 1;
    return {{static_cast<double>(samples.size())}, {static_cast<float>(mean_square * per_hz)}};
  }

  Frames frames;
  if (std::ssize(samples) < 2 * size_) {
    add_whole(samples, frames);
    return frames;
  }

  // What the frames leave over goes half to each end.
  if (hann_.empty()) make_windows();
  const std::int64_t count = (std::ssize(samples) - size_) / hop_ + 1;
  const std::int64_t left_over = std::ssize(samples) - size_ - (count - 1) * hop_;
  const std::int64_t lead = left_over / 2;
  // A periodic window is symmetric about a sample, so backwards its first sample, a zero, belongs to the lead.
  add_end(towards_start(samples, size_), lead + 1, frames);
  add_frames(std::span(samples).subspan(lead), count, frames, reader);
  add_end(samples, left_over - lead, frames);
  return frames;
}

}  // namespace hopscope
