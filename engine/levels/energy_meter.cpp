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

/// As many samples as prediction looks at.
constexpr std::int64_t for_prediction = 4096;

/// A power of two, or 1.25 or 1.5 times one, so that pieces of any length share a few plans.
int fft_size_from(std::size_t samples) {
  constexpr std::size_t least_size = 256;
  const std::size_t power = std::bit_ceil(std::max(samples, least_size));
  for (const std::size_t size : {power / 8 * 5, power / 8 * 6}) {
    if (size >= std::max(samples, least_size)) return static_cast<int>(size);
  }
  return static_cast<int>(power);
}

std::vector<float> backwards(std::span<const float> samples) { return {samples.rbegin(), samples.rend()}; }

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

std::span<const float> EnergyMeter::read(const Signal& piece, SampleRange samples) {
  samples = samples.within({0, piece.length});
  samples_.resize(samples.size());
  piece.read(samples, samples_.data());
  return samples_;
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
  const CutSpectrum::Cut cut{
      .samples = samples,
      .before =
          predict_onward(backwards(samples.first(std::min<std::size_t>(samples.size(), for_prediction))), most_carried),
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

void EnergyMeter::add_frames(const Signal& piece, std::int64_t first_sample, std::int64_t count, Frames& frames,
                             const FrameReader& reader) {
  if (count < fewest_frames_for_backend) {
    const std::span<const float> samples = read(piece, {first_sample, piece.length});
    weighted_.resize(size_);
    for (std::int64_t frame = 0; frame < count; ++frame) {
      std::ranges::transform(hann_, samples.subspan(frame * hop_), weighted_.begin(), std::multiplies());
      add_cut({.samples = weighted_}, size_, hop_, frames);
    }
    return;
  }

  if (!on_backend_)
    on_backend_.emplace(reader.backend().is_gpu(), request_, response_, Analysis{.size = size_, .hop = hop_});
  const std::vector<FrameRun> runs = on_backend_->runs_of(first_sample, count);
  const std::vector<float> powers = on_backend_->of_runs(piece, runs, reader);
  for (const FrameRun& run : runs) frames.samples.push_back(static_cast<double>(run.frames * hop_));
  frames.powers.insert(frames.powers.end(), powers.begin(), powers.end());
}

bool EnergyMeter::is_plain_sum() const { return request_.is_plain_sum() && response_.points.empty(); }

EnergyMeter::Frames EnergyMeter::of_mean_square(double mean_square, std::int64_t samples) const {
  const double per_hz = request_.analysis.unit == Unit::psd ? 2 / request_.signal.rate_hz() : 1;
  return {{static_cast<double>(samples)}, {static_cast<float>(mean_square * per_hz)}};
}

EnergyMeter::Frames EnergyMeter::measure(const Signal& piece, const FrameReader& reader) {
  Frames frames;
  if (piece.length < 2 * size_) {
    add_whole(read(piece, {0, piece.length}), frames);
    return frames;
  }

  // What the frames leave over goes half to each end.
  if (hann_.empty()) make_windows();
  const std::int64_t count = (piece.length - size_) / hop_ + 1;
  const std::int64_t left_over = piece.length - size_ - (count - 1) * hop_;
  const std::int64_t lead = left_over / 2;
  const std::int64_t end_samples = std::max<std::int64_t>(size_, for_prediction);
  // A periodic window is symmetric about a sample, so backwards its first sample, a zero, belongs to the lead.
  add_end(backwards(read(piece, {0, end_samples})), lead + 1, frames);
  add_frames(piece, lead, count, frames, reader);
  add_end(read(piece, {piece.length - end_samples, piece.length}), left_over - lead, frames);
  return frames;
}

}  // namespace hopscope
