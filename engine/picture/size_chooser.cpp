#include "engine/picture/size_chooser.hpp"

#include <algorithm>
#include <utility>

#include "engine/base/errors.hpp"
#include "engine/scan/stretches.hpp"

namespace hopscope {
namespace {

// A cell is one window of the chosen size long, and eight of its bins high. In a wide view it grows with the pixels.
constexpr int cell_bins = 8;
constexpr double least_cell_px = 6;
/// A region is a cell blurred twice, and the shares are blurred once more. Each blur reaches one cell further.
constexpr int margin_cells = 4;
constexpr std::int64_t most_floats_at_once = 1 << 23;

/// Another size must be this much sparser than the chosen one to count as its equal. Noise then keeps one size.
float handicap(double octaves) { return octaves == 0 ? 1 : static_cast<float>(1.2 + 0.03 * std::abs(octaves)); }
/// A size that is this much less sparse than the best has no share.
constexpr float shareless_excess = 0.2F;

int band_count(int base_size, const FrequencyAxis& axis) { return (axis.bins(base_size) - 1) / cell_bins + 1; }

/// Numbers on a grid of cells, laid out [band][cell]. Each blur spoils one more cell along the grid's border.
struct Field {
  int cells = 0;
  std::vector<float> values;

  /// Both blur by 1/4, 1/2, 1/4.
  Field blurred_in_time() const {
    Field out = *this;
    for (std::size_t i = 1; i + 1 < values.size(); ++i)
      out.values[i] = (values[i - 1] + 2 * values[i] + values[i + 1]) / 4;
    return out;
  }
  Field blurred_in_frequency() const {
    Field out = *this;
    for (std::size_t i = cells; i + cells < values.size(); ++i)
      out.values[i] = (values[i - cells] + 2 * values[i] + values[i + cells]) / 4;
    return out;
  }
  Field blurred() const { return blurred_in_time().blurred_in_frequency(); }
};

/// Turns each layer's amplitudes, the lower the better, into its shares.
void share_out(std::vector<Field>& fields) {
  const std::size_t count = fields.front().values.size();
  std::vector<float> best = fields.front().values;
  for (const Field& field : fields) {
    for (std::size_t i = 0; i < count; ++i) best[i] = std::min(best[i], field.values[i]);
  }

  std::vector<float> total(count);
  for (Field& field : fields) {
    for (std::size_t i = 0; i < count; ++i) {
      const float nearness = std::max(0.0F, 1 - (field.values[i] / best[i] - 1) / shareless_excess);
      field.values[i] = nearness * nearness;
      total[i] += field.values[i];
    }
  }
  for (Field& field : fields) {
    for (std::size_t i = 0; i < count; ++i) field.values[i] /= total[i];
  }
}

/// A region is far longer than a click, and a short window shows noise brighter. So where a cell by itself looks the
/// same at the chosen size, that gets the share back, and the click has no halo.
void return_needless_share(const Field& own, const Field& base, Field& shares, Field& base_shares) {
  constexpr float same_below = 1.15F;
  constexpr float different_from = 1.4F;
  for (std::size_t i = 0; i < shares.values.size(); ++i) {
    const float ratio = std::max(own.values[i], base.values[i]) / std::min(own.values[i], base.values[i]);
    const float kept = shares.values[i] * std::clamp((ratio - same_below) / (different_from - same_below), 0.0F, 1.0F);
    base_shares.values[i] += shares.values[i] - kept;
    shares.values[i] = kept;
  }
}

/// From the mean amplitudes of each size, in rising order.
std::vector<Field> shares_of(const std::vector<Field>& amplitudes, std::span<const Layer> layers, int base_size) {
  std::vector<Field> fields;
  std::size_t base = 0;
  for (const Layer& layer : layers) {
    if (layer.job.frames.size == base_size) base = fields.size();
    const float factor = handicap(std::log2(1.0 * layer.job.frames.size / base_size));
    fields.push_back(amplitudes[fields.size()].blurred().blurred());
    for (float& value : fields.back().values) value *= factor;
  }

  share_out(fields);
  for (Field& field : fields) field = field.blurred();
  if (base == 0) return fields;  // No size is shorter than the chosen one.

  const auto cells_by_themselves = [&](std::size_t layer) {
    return amplitudes[layer].blurred_in_frequency().blurred_in_frequency();
  };
  const Field base_cells = cells_by_themselves(base);
  for (std::size_t shorter = 0; shorter < base; ++shorter)
    return_needless_share(cells_by_themselves(shorter), base_cells, fields[shorter], fields[base]);
  return fields;
}

/// The items of a row that lie around each of these places, or else the nearest one. Item i lies at i x spacing.
std::vector<Range> spans_around(Range places, double spacing, std::int64_t items) {
  std::vector<Range> spans;
  for (auto place = places.begin; place < places.end; ++place) {
    const auto border = [&](double side) {
      return std::llround(std::ceil((static_cast<double>(place) + side) / spacing));
    };
    const Range span = Range{border(-0.5), border(0.5)}.within({0, items});
    const auto nearest = std::clamp<std::int64_t>(std::llround(static_cast<double>(place) / spacing), 0, items - 1);
    spans.push_back(span.empty() ? Range{nearest, nearest + 1} : span);
  }
  return spans;
}

/// A pixel's frames count by their mean power, since what lies within a pixel cannot be seen.
ColumnJob density_job(const Signal& signal, const Window& window, int size, int base_size, double pixel_samples,
                      const std::stop_token& stop) {
  const int hop = std::min(size / 4, base_size);
  ColumnJob job = frame_job(signal, {.window = window, .size = size, .unit = Unit::psd, .pool = Pool::mean}, hop, stop);
  const auto frames = std::max<std::int64_t>(1, static_cast<std::int64_t>(pixel_samples) / hop);
  const std::int64_t before_middle = frames / 2;
  job.grid = {.origin = -static_cast<double>(before_middle),
              .step = static_cast<double>(frames),
              .frames_per_column = frames,
              .frame_count = job.frames.count};
  return job;
}

/// Noise's mean amplitude over the root of its mean power: 0.886 in one frame, and nearer 1 in a mean of many.
float noise_evenness(const ColumnJob& job) {
  const double independent_frames =
      2.0 * static_cast<double>(job.grid.frames_per_column * job.frames.hop) / job.frames.size;
  return static_cast<float>(1 - 0.114 / std::max(1.0, independent_frames));
}

}  // namespace

std::int64_t SizeChooser::cell_samples() const {
  return key_.base_size * std::llround(std::max(1.0, std::ceil(least_cell_px * key_.pixel_samples / key_.base_size)));
}

void SizeChooser::measure(int size, Range cells, const FrameReader& reader, StageTimes& times) {
  Cells& known = known_[size];
  std::erase_if(known, [&](const auto& cell) { return cell.first < cells.begin || cell.first >= cells.end; });

  const ColumnJob job = density_job(key_.signal, key_.window, size, key_.base_size, key_.pixel_samples, reader.stop());
  const std::int64_t frames = job.grid.frames_per_column;
  const std::int64_t column_count = std::max<std::int64_t>(1, ceil_div(job.frames.count + frames / 2, frames));
  const double column_cells = static_cast<double>(frames * job.frames.hop) / static_cast<double>(cell_samples());
  const auto bins = spans_around({0, band_count(key_.base_size, key_.signal.frequencies())},
                                 1.0 * key_.base_size / size / cell_bins, job.values);
  std::vector<float> weights;  // The number of bins, of which DC and Nyquist count for less.
  for (const Range band : bins) {
    const bool has_edge = band.begin == 0 || 2 * (band.end - 1) == size;
    weights.push_back(static_cast<float>(band.size()) - (has_edge ? 1 - std::sqrt(job.tapers->edge_gain) : 0));
  }
  const auto most_cells = std::max<std::int64_t>(1, std::llround(most_floats_at_once * column_cells / job.values));

  for (Range run{cells.begin, cells.begin}; run.end < cells.end;) {
    run = {run.end, run.end + 1};
    if (known.contains(run.begin)) continue;
    while (run.end < cells.end && run.size() < most_cells && !known.contains(run.end)) ++run.end;

    auto spans = spans_around(run, column_cells, column_count);
    const ColumnRange columns{spans.front().begin, spans.back().end};
    for (Range& span : spans) span = {span.begin - columns.begin, span.end - columns.begin};
    const auto power = reader.quiet().columns(job, columns, &times);
    const std::vector<CellSums> sums =
        reader.backend().kernels<PictureKernels>().sum_cells({job.values, spans, bins}, *power);
    for (std::size_t cell = 0; cell < spans.size(); ++cell) {
      std::vector<float>& means = known[run.begin + static_cast<std::int64_t>(cell)];
      const float scale = 1 / (noise_evenness(job) * static_cast<float>(spans[cell].size()));
      for (std::size_t band = 0; band < bins.size(); ++band)
        means.push_back(sums[cell * bins.size() + band].plain * scale / weights[band]);
    }
    reader.progress().report(static_cast<double>(run.end - cells.begin) / static_cast<double>(cells.size()));
  }
}

LayerShares SizeChooser::choose(const PictureRequest& request, std::span<const Layer> layers, const FrameReader& reader,
                                StageTimes& times) {
  const PixelGrid pixels = pixel_grid(request);
  const Key key{request.signal, request.analysis.window, request.analysis.size, pixels.samples};
  if (std::exchange(key_, key) != key) known_.clear();

  const auto cell_at = [&](int x) {
    const double sample = (static_cast<double>(pixels.first + x) + pixels.phase + 0.5) * pixels.samples;
    return std::clamp(sample, 0.0, static_cast<double>(key.signal.length)) / static_cast<double>(cell_samples());
  };
  const auto band_at = [&](int y) {
    const FrequencyAxis axis = key.signal.frequencies();
    return std::max(0.0, axis.bin_at(axis.clamp(request.row_middle_hz(y)), key.base_size)) / cell_bins;
  };
  const auto with_margins = [](double first, double last) {
    return Range{static_cast<std::int64_t>(first) - margin_cells, static_cast<std::int64_t>(last) + margin_cells + 1};
  };
  const Range cells = with_margins(cell_at(0), cell_at(request.width - 1));
  const Range bands = with_margins(band_at(request.height - 1), band_at(0));

  LayerShares result{.cells = static_cast<int>(cells.size())};
  for (int x = 0; x < request.width; ++x)
    result.cell_of_pixel.push_back(static_cast<float>(cell_at(x) - static_cast<double>(cells.begin)));
  for (int y = 0; y < request.height; ++y)
    result.band_of_row.push_back(static_cast<float>(band_at(y) - static_cast<double>(bands.begin)));

  std::vector<Field> fields;
  for (const Layer& layer : layers) {
    const int size = layer.job.frames.size;
    measure(size, cells, reader.step(fields.size(), layers.size()), times);
    Field& field = fields.emplace_back(Field{result.cells, std::vector<float>(cells.size() * bands.size())});
    for (const auto& [cell, means] : known_[size]) {
      const auto last = std::ssize(means) - 1;
      for (auto band = bands.begin; band < bands.end; ++band) {
        // A spectrum goes on as its mirror image. The limit keeps ratios finite where absurd samples have overflowed.
        const float mean = means[std::clamp<std::int64_t>(std::min(std::abs(band), 2 * last - band), 0, last)];
        field.values[(band - bands.begin) * cells.size() + cell - cells.begin] = mean < 1e20F ? mean : 1e20F;
      }
    }
  }

  for (Field& field : shares_of(fields, layers, key.base_size)) {
    if (std::ranges::max(field.values) == 0) field.values.clear();
    result.of_layer.push_back(std::move(field.values));
  }
  return result;
}

}  // namespace hopscope
