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

EnergyMeter::Parts EnergyMeter::read(const Signal& piece, SampleRange samples) {
  samples = samples.within({0, piece.length});
  Parts parts(1);
  parts.front().resize(samples.size() * piece.values_per_sample());
  piece.read_values(samples, parts.front().data());
  if (!piece.is_complex()) return parts;

  const std::vector<float> pairs = std::move(parts.front());
  parts.assign(2, std::vector<float>(samples.size()));
  for (std::size_t index = 0; index < pairs.size(); ++index) parts[index % 2][index / 2] = pairs[index];
  return parts;
}

void EnergyMeter::add_cuts(CutSpectrum::Cuts cuts, int fft_size, double stands_for_samples, Frames& frames) {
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
  known->second.weights.sum(known->second.spectrum.energies(cuts).data(), powers.data());
  for (float& power : powers) power /= static_cast<float>(stands_for_samples);
}

void EnergyMeter::add_whole(const Parts& parts, Frames& frames) {
  const std::size_t length = parts.front().size();
  const std::size_t most_carried = length / carried_divisor;
  std::vector<CutSpectrum::Cut> cuts;
  for (const std::span<const float> samples : parts) {
    cuts.push_back({.samples = samples,
                    .before = predict_onward(backwards(samples.first(std::min<std::size_t>(length, for_prediction))),
                                             most_carried),
                    .after = predict_onward(samples, most_carried)});
  }
  add_cuts(cuts, fft_size_from(length + 2 * most_carried), static_cast<double>(length), frames);
}

void EnergyMeter::add_end(Parts towards_end, std::int64_t unframed_samples, Frames& frames) {
  std::vector<CutSpectrum::Cut> cuts;
  for (std::vector<float>& part : towards_end) {
    const std::span samples(part);
    const auto own = samples.last(rise_.size() + unframed_samples);
    cuts.push_back({.samples = own, .after = predict_onward(samples, size_ / carried_divisor)});
    std::ranges::transform(rise_, own, own.begin(), std::multiplies());
  }
  const double stands_for_samples =
      cpu::dot(rise_.data(), rise_.data(), rise_.size()) + static_cast<double>(unframed_samples);
  add_cuts(cuts, size_, stands_for_samples, frames);
}

void EnergyMeter::add_frames(const Signal& piece, std::int64_t first_sample, std::int64_t count, Frames& frames,
                             const FrameReader& reader) {
  if (count < fewest_frames_for_backend) {
    const Parts parts = read(piece, {first_sample, piece.length});
    Parts weighted(parts.size(), std::vector<float>(size_));
    std::vector<CutSpectrum::Cut> cuts(parts.size());
    for (std::int64_t frame = 0; frame < count; ++frame) {
      for (std::size_t part = 0; part < parts.size(); ++part) {
        std::ranges::transform(hann_, std::span(parts[part]).subspan(frame * hop_), weighted[part].begin(),
                               std::multiplies());
        cuts[part].samples = weighted[part];
      }
      add_cuts(cuts, size_, hop_, frames);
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
  const double per_hz = request_.analysis.unit == Unit::psd ? 1 / request_.signal.frequencies().span_hz() : 1;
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
  // A spectrum is the same backwards, once Q has changed its sign, so the head is a tail too.
  Parts head = read(piece, {0, end_samples});
  for (std::vector<float>& part : head) std::ranges::reverse(part);
  if (piece.is_complex()) std::ranges::transform(head.back(), head.back().begin(), std::negate());
  // A periodic window is symmetric about a sample, so backwards its first sample, a zero, belongs to the lead.
  add_end(std::move(head), lead + 1, frames);
  add_frames(piece, lead, count, frames, reader);
  add_end(read(piece, {piece.length - end_samples, piece.length}), left_over - lead, frames);
  return frames;
}

}  // namespace hopscope
