#include "engine/dsp/smoothing.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "engine/base/limits.hpp"
#include "engine/dsp/fft_sizes.hpp"
#include "engine/dsp/tapers.hpp"
#include "engine/dsp/viewport.hpp"

namespace hopscope {
namespace {

/// The power that a tone gives a bin this many bins away, as a share of its own.
class MainLobe {
 public:
  explicit MainLobe(const Analysis& analysis) {
    constexpr int model_size = 64;  // In bins, the lobe hardly depends on the size.
    tapers_ = tapers_for({.window = analysis.window,
                          .size = std::min(analysis.size, model_size),
                          .method = analysis.method,
                          .nw = analysis.nw},
                         FrequencyAxis::of_real(1));
    peak_ = power_at(0);
  }

  double operator()(double bins) const { return power_at(bins) / peak_; }

 private:
  double power_at(double bins) const {
    const auto turn = std::polar(1.0, 2 * std::numbers::pi * bins / tapers_->size);
    double power = 0;
    for (int taper = 0; taper < tapers_->count; ++taper) {
      std::complex<double> sum;
      for (int n = 0; n < tapers_->size; ++n) sum = sum * turn + static_cast<double>(tapers_->taper(taper)[n]);
      power += std::norm(sum);
    }
    return power;
  }

  std::shared_ptr<const Tapers> tapers_;
  double peak_ = 1;
};

/// Exact for a tone on a bin and for one halfway between two. Nothing where it errs too much between those.
std::optional<PeakLift> fit_lift(const MainLobe& lobe, double spacing_bins) {
  constexpr double most_error_db = 0.15;
  const double halfway = lobe(spacing_bins / 2);
  const double imbalance = std::max(1e-3, 1 - lobe(1.5 * spacing_bins) / halfway);
  const PeakLift lift{.curvature = static_cast<float>(std::max(0.0, 1 / halfway - 1) / (imbalance * imbalance)),
                      .most_imbalance = static_cast<float>(imbalance)};

  for (const double offset : {0.125, 0.25, 0.375}) {
    const auto at = [&](double bin) { return static_cast<float>(lobe((bin - offset) * spacing_bins)); };
    if (std::abs(power_to_db(lift.power(at(-1), at(0), at(1)))) > most_error_db) return std::nullopt;
  }
  return lift;
}

/// The next quick size that is a multiple of four.
int quick_size_from(int size) {
  size = static_cast<int>(ceil_div(size, 4)) * 4;
  while (!is_quick_size(size)) size += 4;
  return size;
}

/// How many times the size the FFT must be, for the cubic to get a peak's level and row right.
int padding_for(const MainLobe& lobe, double finest_row_bins) {
  const bool is_narrow = lobe(0.5) < 0.6;  // Little or no taper.
  const int factor = finest_row_bins < 1.0 / 256 ? 8 : (finest_row_bins < 1.0 / 32 ? 4 : 2);
  return is_narrow ? 2 * factor : factor;
}

}  // namespace

Smoothing Smoothing::of(const Analysis& analysis, double finest_row_bins) {
  const MainLobe lobe(analysis);
  const double spacing_bins = 1.0 * analysis.size / analysis.fft_size();
  if (finest_row_bins > 0.999 * spacing_bins) {
    if (const auto lift = fit_lift(lobe, spacing_bins)) return {.fft_size = analysis.fft_size(), .lift = *lift};
  }

  const int wanted = std::min(limits::max_fft_size, padding_for(lobe, finest_row_bins) * analysis.size);
  return {.fft_size = analysis.fft_size() >= wanted ? analysis.fft_size() : quick_size_from(wanted),
          .interpolates = true};
}

std::vector<RowBins> interpolated_row_table(const Viewport& view, int height, int fft_size, const FrequencyAxis& axis) {
  const double highest = axis.bin_at(axis.highest_hz, fft_size);
  const auto bin_at_edge = [&](int edge) { return axis.bin_at(view.frequency_at(1 - 1.0 * edge / height), fft_size); };
  std::vector<RowBins> rows(height);
  for (int y = 0; y < height; ++y) {
    const double top = std::min(highest, bin_at_edge(y));
    const double bottom = std::max(0.0, bin_at_edge(y + 1));
    if (bottom >= top) continue;

    const double points = std::max(1.0, std::ceil(2 * (top - bottom) - 1e-7));
    const double step = (top - bottom) / points;
    // The cubic reads one bin below a point and two above, and rounding may add another.
    rows[y] = {.first = static_cast<std::int32_t>(bottom) - 1,
               .end = static_cast<std::int32_t>(top) + 4,
               .points = static_cast<std::int32_t>(points),
               .offset = static_cast<float>(bottom - std::floor(bottom) + step / 2),
               .step = static_cast<float>(step)};
  }
  return rows;
}

}  // namespace hopscope
