#pragma once

#include "engine/dsp/levels.hpp"
#include "engine/dsp/scale.hpp"

namespace hopscope {

/// Where reassigned power lands. Each pixel column is cut into cells at least one frame wide. Power adds up within
/// a cell and row, is divided by the frames that sit in the cell, and cells are then pooled as frames otherwise are.
/// Everything is counted from the signal's start, so pieces computed apart join without a seam.
struct Reassignment {
  double origin = 0;  ///< The fractional frame at which cell 0 starts.
  double frames_per_cell = 1;
  std::int64_t cells_per_column = 1;
  float cells_per_sample = 1;
  float reach_samples = 0;  ///< Power that would leave its own window is noise, and is dropped.
  int fft_size = 0;
  float hz_per_bin = 0;
  Scale scale = Scale::linear;
  float bottom = 0;  ///< warp() of the lowest frequency in view, counted from bin 0.
  float rows_per_warp = 0;
  int rows = 0;
  bool is_two_sided = false;  ///< Power that passes one end of the spectrum then comes in at the other.

  bool operator==(const Reassignment&) const = default;

  struct Place {
    std::int64_t cell;
    float within;  ///< From 0 to 1.
  };
  HOPSCOPE_HOST_DEVICE Place place_of(std::int64_t frame) const {
    const double position = (static_cast<double>(frame) - origin) / frames_per_cell;
    const double cell = floor(position);
    // Kept off the borders, so that rounding never sends a steady tone's power to the next cell.
    return {static_cast<std::int64_t>(cell), fminf(fmaxf(static_cast<float>(position - cell), 0.05F), 0.95F)};
  }
  HOPSCOPE_HOST_DEVICE std::int64_t first_frame(std::int64_t cell) const {
    auto frame = static_cast<std::int64_t>(floor(origin + static_cast<double>(cell) * frames_per_cell)) - 1;
    while (place_of(frame).cell < cell) ++frame;
    return frame;
  }
  HOPSCOPE_HOST_DEVICE float cell_weight(std::int64_t cell) const {
    return 1 / fmaxf(1, static_cast<float>(first_frame(cell + 1) - first_frame(cell)));
  }
  Range cells(Range columns) const { return {columns.begin * cells_per_column, columns.end * cells_per_column}; }
  /// Those of the columns' cells that any frame's power can land in. In a long gap that is none.
  Range reached_cells(Range columns, std::int64_t frame_count) const {
    const auto reach = static_cast<std::int64_t>(reach_samples * cells_per_sample) + 2;
    return cells(columns).within({place_of(0).cell - reach, place_of(frame_count).cell + reach + 1});
  }

  /// The frames whose power can land in these cells.
  Range frames(Range cells, std::int64_t frame_count) const {
    const auto reach = static_cast<std::int64_t>(reach_samples * cells_per_sample) + 2;
    return Range{first_frame(cells.begin - reach), first_frame(cells.end + reach)}.within({0, frame_count});
  }

  /// Added to the fractional row, to keep a round frequency that lies exactly between two rows in one of them.
  static constexpr float row_bias = 0.03F;
  /// Below this the quotients that locate the power underflow.
  static constexpr float least_power = 1e-28F;
  /// DC and Nyquist have no mirror image, so they count half in a sum over bins.
  HOPSCOPE_HOST_DEVICE float edge_gain() const { return is_two_sided ? 1 : 0.5F; }
  HOPSCOPE_HOST_DEVICE float highest_bin() const { return static_cast<float>(fft_size) / 2; }
  /// Turns Im(X_slope / X) into bins.
  HOPSCOPE_HOST_DEVICE float bins_per_radian() const { return static_cast<float>(fft_size) * 0.15915494F; }
};

}  // namespace hopscope
