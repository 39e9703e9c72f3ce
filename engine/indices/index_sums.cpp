#include "engine/indices/index_sums.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace hopscope {
namespace {

double sum_over(const std::vector<double>& values, Range range) {
  return std::reduce(values.begin() + range.begin, values.begin() + range.end);
}

/// Of the values as shares of their sum, in nats.
double shannon_entropy(const std::vector<double>& values) {
  const double total = std::reduce(values.begin(), values.end());
  double entropy = 0;
  for (const double value : values) entropy -= value > 0 ? value / total * std::log(value / total) : 0;
  return entropy;
}

/// 1 where all are equal.
double evenness_of(const std::vector<double>& values) {
  return values.size() > 1 ? shannon_entropy(values) / std::log(values.size()) : NAN;
}

}  // namespace

IndexSums::IndexSums(double rate_hz)
    : axis_(FrequencyAxis::of_real(rate_hz)),
      amplitudes_(bins),
      powers_(bins),
      changes_(bins),
      loud_cells_(bins),
      last_(bins),
      highest_(bins) {}

void IndexSums::add(std::span<const float> amplitudes, float envelope, bool follows) {
  const float weight_of_change = follows ? 1 : 0;
  for (int bin = 0; bin < bins; ++bin) {
    const float own = amplitudes[bin];
    amplitudes_[bin] += own;
    powers_[bin] += own * own;
    changes_[bin] += weight_of_change * std::abs(own - last_[bin]);
    highest_[bin] = std::max(highest_[bin], own);
  }
  std::copy_n(amplitudes.begin(), bins, last_.begin());
  envelope_powers_.push_back(double{envelope} * envelope);
  follows_.push_back(follows);
}

void IndexSums::count_loud_cells(std::span<const float> amplitudes) {
  constexpr float below_highest_db = 50;
  if (loud_amplitude_ < 0) loud_amplitude_ = std::ranges::max(highest_) * std::pow(10.0F, -below_highest_db / 20);
  const float least = loud_amplitude_;
  std::ranges::transform(loud_cells_, amplitudes, loud_cells_.begin(),
                         [least](std::int32_t count, float own) { return count + (own >= least ? 1 : 0); });
}

BinRange IndexSums::bins_from(double low_hz, double high_hz) const {
  const auto first_from = [this](double hz) {
    return std::llround(std::min<double>(bins, std::ceil(axis_.bin_at(hz, size) - 1e-9)));
  };
  return {first_from(low_hz), first_from(high_hz)};
}

double IndexSums::ndsi() const {
  if (bins_from(1000, 10'000).empty()) return NAN;
  const double of_machines = sum_over(powers_, bins_from(0, 1000));
  const double of_animals = sum_over(powers_, bins_from(1000, 10'000));
  return (of_animals - of_machines) / (of_animals + of_machines);
}

double IndexSums::bioacoustic_index() const {
  const BinRange band = bins_from(2000, 15'000);
  if (band.empty()) return NAN;
  const auto amplitudes = std::span(amplitudes_).subspan(band.begin, band.size());
  const double lowest = std::ranges::min(amplitudes);
  if (lowest <= 0) return NAN;
  double sum_db = 0;
  for (const double amplitude : amplitudes) sum_db += 20 * std::log10(amplitude / lowest);
  return sum_db / axis_.hz_per_bin(size);
}

double IndexSums::diversity() const {
  constexpr int bands = 20;
  constexpr double band_hz = 1000;
  std::vector<double> loud_shares;
  for (int band = 0; band < bands; ++band) {
    const BinRange own = bins_from(band * band_hz, (band + 1) * band_hz);
    if (!own.empty())
      loud_shares.push_back(std::reduce(loud_cells_.begin() + own.begin, loud_cells_.begin() + own.end, 0.0) /
                            static_cast<double>(own.size()));
  }
  return shannon_entropy(loud_shares);
}

double IndexSums::events_per_s() const {
  constexpr double above_background_db = 3;
  std::map<double, int> frames_at_db;
  for (const double power : envelope_powers_) {
    if (power > 0) ++frames_at_db[std::round(10 * std::log10(power))];
  }
  if (frames_at_db.empty()) return 0;
  const double background_db =
      std::ranges::max_element(frames_at_db, {}, [](const auto& level) { return level.second; })->first;
  const double least_power = std::pow(10, (background_db + above_background_db) / 10);

  // A sound that is already there after a gap did not start here.
  int starts = 0;
  for (std::size_t frame = 1; frame < envelope_powers_.size(); ++frame)
    starts +=
        follows_[frame] && envelope_powers_[frame] >= least_power && envelope_powers_[frame - 1] < least_power ? 1 : 0;
  return starts * axis_.rate_hz / (hop * static_cast<double>(envelope_powers_.size()));
}

AcousticIndices IndexSums::indices() const {
  if (std::ranges::max(highest_) == 0) return {};
  double aci = 0;
  for (int bin = 0; bin < bins; ++bin) aci += amplitudes_[bin] > 0 ? changes_[bin] / amplitudes_[bin] : 0;
  return {aci,           ndsi(), bioacoustic_index(), diversity(), evenness_of(envelope_powers_), evenness_of(powers_),
          events_per_s()};
}

}  // namespace hopscope
