#include "engine/levels/band_sums.hpp"

#include <algorithm>
#include <numeric>

#include "engine/cpu/vector_ops.hpp"

namespace hopscope {
namespace {

cpu::WeightedBins weigh(const LevelBand& band, const LevelsRequest& request, const Response& response, int fft_size,
                        double factor) {
  const FrequencyAxis axis = request.signal.frequencies();
  const double per_hz = request.analysis.unit == Unit::psd ? 1 / (band.high_hz - band.low_hz) : 1;
  const BinRange bins = axis.all_bins(fft_size).within(
      {std::llround(axis.bin_at(band.low_hz, fft_size)), std::llround(axis.bin_at(band.high_hz, fft_size)) + 1});
  std::vector<float> weights(bins.size(), static_cast<float>(factor * per_hz));

  // A bin on an edge is shared in proportion.
  const auto share_of = [&](std::int64_t bin) {
    const double from_hz = axis.clamp(axis.hz_of_bin(static_cast<double>(bin) - 0.5, fft_size));
    const double to_hz = axis.clamp(axis.hz_of_bin(static_cast<double>(bin) + 0.5, fft_size));
    return static_cast<float>(std::max(0.0, std::min(to_hz, band.high_hz) - std::max(from_hz, band.low_hz)) /
                              (to_hz - from_hz));
  };
  if (!bins.empty()) weights.front() *= share_of(bins.begin);
  if (bins.size() > 1) weights.back() *= share_of(bins.end - 1);

  const bool is_flat = request.weighting == Weighting::z && response.points.empty();
  for (auto bin = bins.begin; bin < bins.end && !is_flat; ++bin) {
    const double hz = axis.hz_of_bin(static_cast<double>(bin), fft_size);
    weights[bin - bins.begin] *= static_cast<float>(weighting_gain(request.weighting, hz) * response.correction_at(hz));
  }
  return {bins, std::move(weights)};
}

Analysis as_mean_densities(Analysis analysis) {
  analysis.unit = Unit::psd;
  analysis.pool = Pool::mean;
  return analysis;
}

}  // namespace

BandWeights::BandWeights(const LevelsRequest& request, const Response& response, int fft_size, Bins bins) {
  const double factor = bins == Bins::densities ? request.signal.rate_hz() / fft_size : 1;
  for (const LevelBand& band : request.bands()) bands_.push_back(weigh(band, request, response, fft_size, factor));
}

BandSums::BandSums(bool is_for_gpu, const LevelsRequest& request, const Response& response, const Analysis& frames)
    : analysis_(as_mean_densities(frames)),
      bins_(frames.bins(request.signal.frequencies())),
      weights_(request, response, frames.fft_size(), BandWeights::Bins::densities) {
  constexpr std::int64_t pooled_frames = 8;
  if (!is_for_gpu && !request.signal.is_complex())
    in_lanes_ = cpu::LaneBands::plan(analysis_, request.signal.rate_hz(), weights_.bands());
  if (!in_lanes_ && request.percents.empty()) frames_per_run_ = pooled_frames;
}

std::vector<FrameRun> BandSums::runs_of(std::int64_t first_sample, std::int64_t frames) const {
  std::vector<FrameRun> runs;
  for (std::int64_t frame = 0; frame < frames; frame += runs.back().frames)
    runs.push_back(
        {first_sample + frame * analysis_.nominal_hop(), frames - frame >= frames_per_run_ ? frames_per_run_ : 1});
  return runs;
}

std::int64_t BandSums::runs_per_batch() const {
  constexpr std::int64_t batch_floats = 1 << 22;
  constexpr std::int64_t fewest_runs = 64;
  // No spectra are stored in lanes, so more frames fit.
  const std::int64_t floats_per_run =
      in_lanes_ ? std::max<std::int64_t>({std::ssize(weights_.bands()), bins_ / 16, 32}) : bins_;
  return std::max(fewest_runs, batch_floats / floats_per_run / fewest_runs * fewest_runs);
}

std::vector<float> BandSums::of_runs(const Signal& signal, const std::vector<FrameRun>& runs,
                                     const FrameReader& reader) const {
  if (in_lanes_) {
    std::vector<std::int64_t> first_samples(runs.size());
    std::ranges::transform(runs, first_samples.begin(), &FrameRun::first_sample);
    return in_lanes_->sum(reader.shared(signal), first_samples, reader.stop());
  }
  std::vector<float> powers(runs.size() * size());
  const auto sum_run = [&](std::size_t run, const float* density) { weights_.sum(density, &powers[run * size()]); };
  reader.visit_pooled_runs(signal, analysis_, runs, sum_run);
  return powers;
}

void BandWeights::sum(const float* spectrum, float* out) const {
  constexpr std::int64_t few_bins = 16;
  for (const auto& [bins, weights] : bands_) {
    *out++ = bins.size() > few_bins ? cpu::dot(spectrum + bins.begin, weights.data(), bins.size())
                                    : std::inner_product(weights.begin(), weights.end(), spectrum + bins.begin, 0.0F);
  }
}

}  // namespace hopscope
