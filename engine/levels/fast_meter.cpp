#include "engine/levels/fast_meter.hpp"

#include <bit>
#include <utility>

#include "engine/dsp/levels.hpp"

namespace hopscope {

FastMeter::FastMeter(const FrequencyAxis& axis) : rate_hz_(axis.rate_hz) {
  constexpr double longest_cell_s = 0.003;
  const auto samples = static_cast<unsigned>(std::clamp<double>(rate_hz_ * longest_cell_s, 1, summed_block_samples));
  shape_ = {static_cast<int>(std::bit_floor(samples)), axis.values_per_sample()};
}

void FastMeter::add(const CellSquares& cells, SampleRange samples, bool follows, const SharedCalibration& calibration) {
  constexpr double time_constant_s = 0.125;
  constexpr double least_display = 1e-100;  // Sums of subnormal numbers are slow.
  if (!follows || !have_one_unit(calibration, calibration_) || display_ < least_display) display_ = 0;
  calibration_ = calibration;
  const double gain = std::pow(10, offset_db_of(calibration) / 10);
  highest_square_ = std::max(highest_square_, gain * cells.highest);

  const auto add_cells = [&](std::span<const float> sums, std::int64_t samples_each) {
    const double kept = std::exp(-static_cast<double>(samples_each) / rate_hz_ / time_constant_s);
    const double weight = (1 - kept) * gain / static_cast<double>(samples_each);
    double display = display_;
    double highest = highest_display_;
    for (const float sum : sums) {
      display = kept * display + weight * sum;
      highest = std::max(highest, display);
    }
    display_ = display;
    highest_display_ = highest;
  };
  const std::span all(cells.sums);
  add_cells(all.first(all.size() - 1), shape_.samples);
  add_cells(all.last(1), samples.size() - (std::ssize(all) - 1) * shape_.samples);
}

MeterFigures FastMeter::take(const SharedCalibration& calibration) {
  if (highest_display_ < 0) return {};
  const double gain = std::pow(10, offset_db_of(calibration) / 10);
  return {power_to_db(static_cast<float>(std::exchange(highest_square_, 0) / gain)),
          power_to_db(static_cast<float>(std::exchange(highest_display_, -1) / gain))};
}

}  // namespace hopscope
