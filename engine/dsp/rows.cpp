#include "engine/dsp/rows.hpp"

#include <algorithm>

#include "engine/dsp/viewport.hpp"

namespace hopscope {

std::vector<RowBins> row_table(const Viewport& view, int height, int fft_size, const FrequencyAxis& axis) {
  constexpr double margin_bins = 1e-7;
  const auto last_bin = static_cast<double>(axis.all_bins(fft_size).end - 1);
  const auto bin_at_edge = [&](int edge) { return axis.bin_at(view.frequency_at(1 - 1.0 * edge / height), fft_size); };
  std::vector<RowBins> rows(height);
  double top = bin_at_edge(0);
  for (int y = 0; y < height; ++y) {
    const double bottom = bin_at_edge(y + 1);
    if (bottom < axis.bin_at(axis.highest_hz, fft_size) && top > axis.bin_at(axis.lowest_hz, fft_size)) {
      const double count = std::max(1.0, std::ceil(top - bottom - margin_bins));
      const double first = std::ceil((top + bottom - count) / 2 - margin_bins);
      // The top row also takes a bin that lies exactly on the picture's edge, as Nyquist does.
      const double end = y == 0 ? std::max(first + count, std::floor(top + margin_bins) + 1) : first + count;
      rows[y].first = static_cast<std::int32_t>(std::clamp<double>(first, 0, last_bin));
      rows[y].end = static_cast<std::int32_t>(std::clamp<double>(end, rows[y].first + 1, last_bin + 1));
    }
    top = bottom;
  }
  return rows;
}

}  // namespace hopscope
