#include "engine/measure/band_sums.hpp"

#include <algorithm>
#include <numeric>

namespace hopscope {
namespace {

cpu::WeightedBins weigh(const LevelBand& band, const LevelsRequest& request) {
  const double nyquist_hz = request.signal.rate_hz() / 2;
  const double bin_hz = request.signal.rate_hz() / request.analysis.fft_size();
  const double per_hz = request.analysis.unit == Unit::psd ? 1 / (band.high_hz - band.low_hz) : 1;
  const Range bins = Range{std::llround(band.low_hz / bin_hz), std::llround(band.high_hz / bin_hz) + 1}.within(
      {0, request.analysis.bins()});
  std::vector<float> weights;
  for (auto bin = bins.begin; bin < bins.end; ++bin) {
    // A bin on an edge is shared in proportion.
    const double hz = static_cast<double>(bin) * bin_hz;
    const double from_hz = std::max(0.0, hz - bin_hz / 2);
    const double to_hz = std::min(nyquist_hz, hz + bin_hz / 2);
    const double share =
        std::max(0.0, std::min(to_hz, band.high_hz) - std::max(from_hz, band.low_hz)) / (to_hz - from_hz);
    weights.push_back(static_cast<float>(share * bin_hz * per_hz * weighting_gain(request.weighting, hz) *
                                         request.response.correction_at(hz)));
  }
  return {bins, std::move(weights)};
}

}  // namespace

BandSums::BandSums(Backend& backend, const LevelsRequest& request)
    : backend_(backend), request_(request), analysis_(request.analysis) {
  analysis_.unit = Unit::psd;
  analysis_.pool = Pool::mean;
  for (const LevelBand& band : request.bands()) bands_.push_back(weigh(band, request));
  if (frames_per_run() == 1 && !backend.is_gpu())
    in_lanes_ = cpu::LaneBands::plan(analysis_, request.signal.rate_hz(), bands_);
}

std::int64_t BandSums::runs_per_batch() const {
  constexpr std::int64_t batch_floats = 1 << 22;
  constexpr std::int64_t fewest_runs = 64;
  // No spectra are stored in lanes, so more frames fit.
  const std::int64_t floats_per_run =
      in_lanes_ ? std::max<std::int64_t>({std::ssize(bands_), analysis_.bins() / 16, 32}) : analysis_.bins();
  return std::max(fewest_runs, batch_floats / floats_per_run / fewest_runs * fewest_runs);
}

std::vector<float> BandSums::of_runs(const std::vector<FrameRun>& runs, const std::stop_token& stop) const {
  if (in_lanes_) {
    std::vector<std::int64_t> first_samples(runs.size());
    std::ranges::transform(runs, first_samples.begin(), &FrameRun::first_sample);
    return in_lanes_->sum(request_.signal, first_samples, stop);
  }
  std::vector<float> powers(runs.size() * size());
  const auto sum_run = [&](std::size_t run, const float* density) { of_spectrum(density, &powers[run * size()]); };
  visit_pooled_runs(backend_, request_.signal, analysis_, runs, sum_run, stop);
  return powers;
}

void BandSums::of_spectrum(const float* density, float* out) const {
  constexpr std::int64_t few_bins = 16;
  for (const auto& [bins, weights] : bands_) {
    *out++ = bins.size() > few_bins ? cpu::dot(density + bins.begin, weights.data(), bins.size())
                                    : std::inner_product(weights.begin(), weights.end(), density + bins.begin, 0.0F);
  }
}

}  // namespace hopscope
