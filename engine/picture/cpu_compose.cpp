#include <algorithm>
#include <array>

#include "engine/cpu/vector_ops.hpp"
#include "engine/picture/cpu_kernels.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope::cpu {
namespace {

/// A strip a cache line wide reads a few columns in order, and writes whole lines.
constexpr int strip_pixels = 16;
using Line = std::array<float, strip_pixels>;

/// The bins that any row reads, with the neighbours that a lift needs.
Range bins_in_use(const ComposeJob& job) {
  BinRange bins{job.values, 0};
  for (const RowBins& row : job.rows) {
    if (row.first < row.end)
      bins = {std::min<std::int64_t>(bins.begin, row.first - 1), std::max<std::int64_t>(bins.end, row.end + 1)};
  }
  return bins;
}

/// One thread's way through strips. It turns a strip's columns into lines first, so that all loops run across pixels.
class StripComposer {
 public:
  StripComposer(const ComposeJob& job, const float* columns)
      : job_(job),
        columns_(columns),
        bins_(bins_in_use(job)),
        interpolates_(std::ranges::any_of(job.rows, [](const RowBins& row) { return row.points > 0; })),
        silence_(job.values),
        lines_(bins_.size()),
        pixels_(job.rows.size()) {}

  void compose(PixelRange pixels, float* picture) {
    if (!blend_shares(pixels)) return;
    load(pixels);
    for (std::size_t y = 0; y < job_.rows.size(); ++y) {
      const RowBins& row = job_.rows[y];
      pixels_[y] = interpolates_ ? interpolated(row) : strongest(row);
      for (float& power : pixels_[y]) power *= row.weight;
    }
    if (!shares_.empty()) take_shares_in_db();

    float* out = picture + job_.first_x + pixels.begin;
    for (const Line& values : pixels_) {
      for (int i = 0; i < pixels.size(); ++i) out[i] += values[i];
      out += job_.width;
    }
  }

 private:
  const Line& line(int bin) const { return lines_[bin - bins_.begin]; }

  /// Powers, or amplitudes where the rows interpolate.
  void load(PixelRange pixels) {
    std::array<const float*, strip_pixels> sources{};
    sources.fill(silence_.data());
    for (auto x = pixels.begin; x < pixels.end; ++x) {
      if (job_.slots[x] >= 0) sources.at(x - pixels.begin) = columns_ + std::int64_t{job_.slots[x]} * job_.values;
    }

    for (auto place = static_cast<int>(bins_.begin); place < bins_.end; ++place) {
      const int bin = std::clamp(interpolates_ ? job_.ends.mirrored(place) : place, 0, job_.values - 1);
      Line values;
      for (int i = 0; i < strip_pixels; ++i) values[i] = sources[i][bin];
      if (interpolates_) {
        const float gain = job_.ends.gain(bin);
        for (float& value : values) value = std::sqrt(value * gain);
      }
      lines_[place - bins_.begin] = values;
    }
  }

  Line strongest(const RowBins& row) const {
    const PeakLift lift = job_.lift;
    Line best{};
    for (int bin = row.first; bin < row.end; ++bin) {
      Line powers = line(bin);
      if (lift.applies_to(bin, job_.values)) {
        const Line& below = line(bin - 1);
        const Line& above = line(bin + 1);
        for (int i = 0; i < strip_pixels; ++i) powers[i] = lift.power(below[i], powers[i], above[i]);
      }
      for (int i = 0; i < strip_pixels; ++i) best[i] = std::max(best[i], powers[i]);
    }
    return best;
  }

  Line interpolated(const RowBins& row) const {
    Line best{};
    for (int point = 0; point < row.points; ++point) {
      const float place = row.place_of(point);
      const auto whole = static_cast<int>(place);
      const CubicWeights weights(place - static_cast<float>(whole));
      const Line* const near = &line(row.first + whole);
      for (int i = 0; i < strip_pixels; ++i) {
        const float amplitude = weights.of[0] * near[0][i] + weights.of[1] * near[1][i] + weights.of[2] * near[2][i] +
                                weights.of[3] * near[3][i];
        best[i] = std::max(best[i], amplitude * amplitude);
      }
    }
    return best;
  }

  /// Gives each band its shares at these pixels. False where all are zero.
  bool blend_shares(PixelRange pixels) {
    const ShareMap& map = job_.map;
    if (map.shares.empty()) return true;
    shares_.resize(map.shares.size() / map.cells);
    float largest = 0;
    for (int i = 0; i < pixels.size(); ++i) {
      const float place = map.cell_of_pixel[pixels.begin + i];
      const auto cell = static_cast<std::size_t>(place);
      for (std::size_t band = 0; band < shares_.size(); ++band) {
        const float* const pair = &map.shares[band * map.cells + cell];
        shares_[band][i] = pair[0] + (pair[1] - pair[0]) * (place - static_cast<float>(cell));
        largest = std::max(largest, shares_[band][i]);
      }
    }
    return largest > 0;
  }

  void take_shares_in_db() {
    to_db(reinterpret_cast<float*>(pixels_.data()), pixels_.size() * strip_pixels);
    for (std::size_t y = 0; y < pixels_.size(); ++y) {
      const auto band = static_cast<std::size_t>(job_.map.band_of_row[y]);
      const float part = job_.map.band_of_row[y] - static_cast<float>(band);
      const Line low = shares_[band];
      const Line high = shares_[band + 1];
      for (int i = 0; i < strip_pixels; ++i)
        pixels_[y][i] = (pixels_[y][i] - floor_db) * (low[i] + (high[i] - low[i]) * part);
    }
  }

  const ComposeJob& job_;
  const float* columns_;
  BinRange bins_;
  bool interpolates_;
  std::vector<float> silence_;
  std::vector<Line> lines_;   ///< One for each bin,
  std::vector<Line> pixels_;  ///< each row,
  std::vector<Line> shares_;  ///< and each band.
};

}  // namespace

void HostPictureKernels::compose(const ComposeJob& job, const Buffer& column_buffer, Buffer& picture_buffer) {
  const float* const columns = column_buffer.host_data();
  float* const picture = HostBuffer::floats_of(picture_buffer);
  const Range all{0, std::ssize(job.slots)};
  std::vector<std::optional<StripComposer>> composers(available_threads());
  // Each holds 64 bytes for each bin in view; this keeps the largest sizes within 256 MB.
  const int most_threads = std::max(1, (1 << 22) / job.values);
  const auto compose_strip = [&](std::int64_t strip, int worker) {
    auto& composer = composers[worker];
    if (!composer) composer.emplace(job, columns);
    composer->compose(all.within({strip * strip_pixels, (strip + 1) * strip_pixels}), picture);
  };
  parallel_for(ceil_div(all.size(), strip_pixels), compose_strip, most_threads);
}

}  // namespace hopscope::cpu
