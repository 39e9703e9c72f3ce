#include "engine/levels/cut_spectrum.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <map>
#include <mutex>
#include <numbers>
#include <numeric>
#include <utility>

#include "engine/cpu/vector_ops.hpp"
#include "engine/dsp/dft.hpp"
#include "engine/platform/process_mutex.hpp"

namespace hopscope {
namespace {

/// Planning takes longer than measuring a short label.
std::shared_ptr<const cpu::FrameFft> planned_fft(int size) {
  constexpr std::size_t most_plans = 48;
  static ProcessMutex mutex;
  static std::map<int, std::shared_ptr<const cpu::FrameFft>> plans;
  const std::scoped_lock lock(mutex);
  if (plans.size() >= most_plans && !plans.contains(size)) plans.clear();
  auto& plan = plans[size];
  if (!plan) plan = cpu::make_fftw_fft(size);
  return plan;
}

/// Under the falling half of a Hann window.
template <class Output>
void write_faded(std::span<const float> samples, Output out) {
  const std::complex<double> turn = std::polar(1.0, std::numbers::pi / static_cast<double>(samples.size() + 1));
  double cosine = turn.real();
  double cosine_before = 1;
  for (const float sample : samples) {
    *out++ = sample * static_cast<float>((1 + cosine) / 2);
    cosine_before = std::exchange(cosine, 2 * turn.real() * cosine - cosine_before);
  }
}

/// Compares cells of several bins, since single ones differ by chance.
void keep_lesser_cells(std::span<const float> other, std::size_t cell_bins, std::span<float> least) {
  for (std::size_t first = 0; first < least.size(); first += cell_bins) {
    const auto ours = least.subspan(first, std::min(cell_bins, least.size() - first));
    const auto theirs = other.subspan(first, ours.size());
    float excess = 0;
    for (std::size_t bin = 0; bin < ours.size(); ++bin) excess += ours[bin] - theirs[bin];
    // Without a branch, which would be a guess each time.
    const std::array lesser{static_cast<const float*>(ours.data()), theirs.data()};
    std::memmove(ours.data(), lesser[excess > 0 ? 1 : 0], ours.size_bytes());
  }
}

/// Lowers each of `sums` to that of its stretch of bins, where that is less.
void keep_lesser_sums(std::span<const float> energies, std::size_t bins, std::vector<float>& sums) {
  for (std::size_t first = 0; first < energies.size(); first += bins) {
    const float sum = cpu::sum_of(energies.subspan(first, std::min(bins, energies.size() - first)));
    sums[first / bins] = std::min(sums[first / bins], sum);
  }
}

/// Brings `least` up to this sum, by adding a share of how far `carried` lies above it in each bin.
void raise_to(float sum, std::span<const float> carried, std::span<float> least) {
  const auto rise = [](float high, float low) { return (high - low + std::abs(high - low)) / 2; };
  const float all_rises = std::transform_reduce(carried.begin(), carried.end(), least.begin(), 0.0F, std::plus(), rise);
  const float share = all_rises > 0 ? std::max(0.0F, sum - cpu::sum_of(least)) / all_rises : 0;
  for (std::size_t bin = 0; bin < least.size(); ++bin) least[bin] += share * rise(carried[bin], least[bin]);
}

/// The energy of the steps between samples, which tells of all but the lowest frequencies.
float energy_of_steps(std::span<const float> samples) {
  if (samples.size() < 2) return 0;
  return std::transform_reduce(samples.begin() + 1, samples.end(), samples.begin(), 0.0F, std::plus(),
                               [](float a, float b) { return (a - b) * (a - b); });
}

/// Whether what is carried on past so many samples holds tones, and not just the dying away of rumble.
bool carries_tones(const CutSpectrum::Cut& cut, std::size_t past_samples) {
  constexpr float least_share = 1e-3F;
  const auto part = [](std::span<const float> all, std::size_t first) {
    constexpr std::size_t compared_samples = 2048;
    const auto rest = all.subspan(std::min(all.size(), first));
    return rest.first(std::min(rest.size(), compared_samples));
  };
  return energy_of_steps(part(cut.before, past_samples)) + energy_of_steps(part(cut.after, past_samples)) >
         least_share * energy_of_steps(part(cut.samples, 0));
}

}  // namespace

CutSpectrum::CutSpectrum(int fft_size)
    : fft_size_(fft_size),
      fft_(planned_fft(fft_size)),
      samples_(fft_size),
      no_taper_(fft_size),
      scratch_(fft_->scratch_floats()),
      spectrum_(fft_->values()) {
  std::fill_n(no_taper_.data(), fft_size, 1.0F);
}

void CutSpectrum::transform(const Cut& cut, std::size_t carried_samples) {
  // The transform is circular, so what comes before the samples lies at the far end.
  const auto carried = [&](std::span<const float> all) { return all.first(std::min(all.size(), carried_samples)); };
  float* const end = samples_.data() + fft_size_;
  float* const after = std::copy_n(cut.samples.data(), cut.samples.size(), samples_.data());
  std::fill(after, end, 0.0F);
  write_faded(carried(cut.after), after);
  write_faded(carried(cut.before), std::reverse_iterator(end));
  fft_->transform(samples_.data(), no_taper_.data(), fft_size_, scratch_, spectrum_);
}

void CutSpectrum::take_two_sided_energies(Cuts cuts, std::size_t carried_samples, std::vector<float>& energies) {
  const auto spectrum_of = [&](const Cut& cut) {
    transform(cut, carried_samples);
    std::vector<std::complex<float>> bins(fft_->values());
    for (std::size_t bin = 0; bin < bins.size(); ++bin) bins[bin] = {spectrum_.re()[bin], spectrum_.im()[bin]};
    return bins;
  };
  energies.resize(fft_size_);
  std::ranges::transform(two_sided<float>(spectrum_of(cuts[0]), spectrum_of(cuts[1]), fft_size_), energies.begin(),
                         [this](std::complex<float> bin) {
                           return (bin.real() * bin.real() + bin.imag() * bin.imag()) / static_cast<float>(fft_size_);
                         });
}

void CutSpectrum::take_energies(Cuts cuts, std::size_t carried_samples, std::vector<float>& energies) {
  if (cuts.size() == 2) return take_two_sided_energies(cuts, carried_samples, energies);
  transform(cuts.front(), carried_samples);
  const float with_mirror_image = 2.0F / static_cast<float>(fft_size_);
  const float* const re = spectrum_.re();
  const float* const im = spectrum_.im();
  energies.resize(fft_->values());
  for (std::size_t bin = 0; bin < energies.size(); ++bin)
    energies[bin] = with_mirror_image * (re[bin] * re[bin] + im[bin] * im[bin]);
  energies.front() /= 2;
  if (fft_size_ % 2 == 0) energies.back() /= 2;
}

void CutSpectrum::clear_clicks(Cuts cuts) {
  const Cut& cut = cuts.front();
  take_energies(cuts, 0, least_);
  as_cut_ = least_;
  const std::size_t longest = std::max(cut.before.size(), cut.after.size());
  if (longest == 0) return;

  // What is carried on also interferes with the sound near the cut, which moves energy from cell to cell. So the lesser
  // cells give only the shape within a neighbourhood, and its level comes from the least of its sums.
  const std::size_t cell_bins = 8 * static_cast<std::size_t>(fft_size_) / cut.samples.size();
  const std::size_t neighbourhood_bins = 16 * cell_bins;
  std::vector<float> sums((least_.size() - 1) / neighbourhood_bins + 1, INFINITY);
  keep_lesser_sums(as_cut_, neighbourhood_bins, sums);
  const auto compare_with = [&](std::size_t carried_samples, std::vector<float>& energies) {
    take_energies(cuts, carried_samples, energies);
    keep_lesser_cells(energies, cell_bins, least_);
    keep_lesser_sums(energies, neighbourhood_bins, sums);
  };

  // A long fade clears the click away close to a tone. A short one does so only far from it, but adds next to nothing
  // to a weak tone there.
  constexpr std::size_t shortening = 8;
  const std::size_t negligible = std::max<std::size_t>(64, cut.samples.size() / 100);
  compare_with(longest, carried_far_);
  for (std::size_t length = longest; length > negligible && carries_tones(cut, negligible); length /= shortening)
    compare_with(length / shortening, carried_less_);

  for (std::size_t first = 0; first < least_.size(); first += neighbourhood_bins) {
    const std::size_t count = std::min(neighbourhood_bins, least_.size() - first);
    raise_to(sums[first / neighbourhood_bins], std::span(carried_far_).subspan(first, count),
             std::span(least_).subspan(first, count));
  }
  raise_to(cpu::sum_of(as_cut_), carried_far_, least_);
}

std::optional<Range> CutSpectrum::slope_above_loudest() const {
  constexpr float loudest_share = 0.9F;
  constexpr std::int64_t margin_bins = 2;
  constexpr float harmless_click_share = 0.02F;

  std::int64_t loudest_end = 0;
  for (float left = loudest_share * cpu::sum_of(least_); left > 0 && loudest_end < std::ssize(least_);)
    left -= least_[loudest_end++];
  const Range slope{loudest_end + margin_bins, 3 * (loudest_end + margin_bins)};
  if (slope.end >= std::ssize(least_)) return std::nullopt;

  const float above = cpu::sum_of(std::span(least_).subspan(slope.end));
  const float click = cpu::sum_of(std::span(as_cut_).subspan(slope.end)) - above;
  return click > harmless_click_share * above ? std::optional(slope) : std::nullopt;
}

CutSpectrum::Cut CutSpectrum::high_passed(const Cut& cut, Range slope) {
  // The Hartley transform is the real part less the imaginary one, and is its own inverse.
  const auto take_hartley = [this](float* out, const auto& gain_at) {
    for (int bin = 0; bin <= fft_size_ / 2; ++bin) {
      out[bin] = gain_at(bin) * (spectrum_.re()[bin] - spectrum_.im()[bin]);
      if (bin > 0) out[fft_size_ - bin] = gain_at(bin) * (spectrum_.re()[bin] + spectrum_.im()[bin]);
    }
  };
  transform(cut, fft_size_);
  take_hartley(samples_.data(), [&](int bin) {
    if (bin <= slope.begin || bin >= slope.end) return bin <= slope.begin ? 0.0F : 1.0F;
    const float along = static_cast<float>(bin - slope.begin) / static_cast<float>(slope.size());
    return along * along * (3 - 2 * along);
  });
  fft_->transform(samples_.data(), no_taper_.data(), fft_size_, scratch_, spectrum_);
  filtered_.resize(fft_size_);
  take_hartley(filtered_.data(), [scale = 1.0F / static_cast<float>(fft_size_)](int) { return scale; });

  const auto after = filtered_.begin() + std::ssize(cut.samples);
  return {.samples = {filtered_.begin(), after},
          .before = {filtered_.rbegin(), filtered_.rbegin() + std::ssize(cut.before)},
          .after = {after, after + std::ssize(cut.after)}};
}

std::span<const float> CutSpectrum::energies(Cuts cuts) {
  constexpr std::size_t longest_filtered_samples = 20'000;  // In a longer cut the trace of a click is too small.
  clear_clicks(cuts);
  if (cuts.size() > 1 || cuts.front().samples.size() > longest_filtered_samples) return least_;  // IQ has no rumble.

  result_ = least_;
  Cut rest = cuts.front();
  for (std::int64_t reached_bin = 0; const auto slope = slope_above_loudest();) {
    if (slope->begin <= reached_bin) break;
    reached_bin = slope->begin;
    rest = high_passed(rest, *slope);
    clear_clicks({&rest, 1});
    std::copy(least_.begin() + slope->end, least_.end(), result_.begin() + slope->end);
  }
  return result_;
}

}  // namespace hopscope
