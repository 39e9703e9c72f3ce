#include "engine/picture/layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/stretches.hpp"
#include "engine/scan/work_limit.hpp"
#include "engine/summaries/summaries.hpp"

namespace hopscope {
namespace {

double row_edge_hz(const PictureRequest& request, double y) {
  return request.view.frequency_at(1 - y / request.height);
}

/// In cycles per sample. On every scale, rows only get thinner towards the bottom.
double row_height(const PictureRequest& request, int y) {
  return (row_edge_hz(request, y) - row_edge_hz(request, y + 1)) / request.signal.rate_hz();
}

/// A padded spectrum keeps only the bins up to the view's top. They are rounded up, so that most pans keep the columns.
void use_interpolated_rows(const PictureRequest& request, Layer& layer) {
  const int fft_size = layer.job.tapers->fft_size;
  layer.rows = interpolated_row_table(request.view, request.height, fft_size, request.signal.frequencies());
  const auto needed = static_cast<unsigned>(std::ranges::max(layer.rows, {}, &RowBins::end).end);
  layer.job.values = std::min(layer.job.values, static_cast<int>(std::bit_ceil(needed)));
}

/// `last_row` is the lowest that will show it.
Layer stft_layer(const PictureRequest& request, Analysis analysis, int last_row, const std::stop_token& stop) {
  const auto pixels = pixel_grid(request);
  const auto hop = analysis.hop_for(pixels.samples);
  // Checked before the tapers are made, which takes seconds at the largest sizes.
  const Range in_view = samples_in_pixels(pixels, {0, pixels.width}).within({0, request.signal.length});
  const double frames =
      static_cast<double>(request.signal.recording->gaps()->recorded_in(in_view)) / static_cast<double>(hop);
  check_work(frames * analysis.fft_size() * analysis.taper_count());

  Smoothing smoothing;
  if (request.interpolation == Interpolation::smooth && !method_info(analysis.method).reassigns) {
    smoothing = Smoothing::of(analysis, row_height(request, last_row) * analysis.size);
    if (smoothing.fft_size != analysis.fft_size()) analysis.padded_size = smoothing.fft_size;
  }

  Layer layer{.job = frame_job(request.signal, analysis, hop, stop), .lift = smoothing.lift};
  layer.pixels = PixelColumns::of(pixels, layer.job.frames, request.signal.length);
  auto& grid = layer.pixels.grid;
  if (request.preview) {
    grid.origin += static_cast<double>(grid.frames_per_column - 1) / 2;
    grid.frames_per_column = 1;
    grid.adopts_last_frame = false;
  }
  layer.job.grid = grid;
  keep_to_stretches(layer.job, pixels, layer.pixels);

  if (smoothing.interpolates) {
    use_interpolated_rows(request, layer);
  } else {
    layer.rows = row_table(request.view, request.height, analysis.fft_size(), request.signal.frequencies());
  }
  return layer;
}

Smoothing smoothing_of_summary(const PictureRequest& request, const Analysis& analysis) {
  if (request.interpolation == Interpolation::none) return {.fft_size = analysis.fft_size()};
  return Smoothing::of(analysis, row_height(request, request.height - 1) * analysis.size);
}

/// A summary has the bins that it has: where smoothing would pad the frames, it makes do without.
Layer summary_layer(const PictureRequest& request, const std::stop_token& stop) {
  const Analysis analysis =
      method_info(request.analysis.method).has_frame_spectra ? request.analysis : request.analysis.plain();
  const Smoothing smoothing = smoothing_of_summary(request, analysis);
  const auto table = smoothing.interpolates ? interpolated_row_table : row_table;
  return {.job = frame_job(request.signal, analysis, analysis.nominal_hop(), stop),
          .rows = table(request.view, request.height, analysis.fft_size(), request.signal.frequencies()),
          .lift = smoothing.lift,
          .summarised = analysis};
}

Layer reassigned_layer(const PictureRequest& request, const std::stop_token& stop) {
  Layer layer = stft_layer(request, request.analysis, request.height - 1, stop);
  const auto& view = request.view;
  const auto& frames = layer.job.frames;
  const auto& grid = layer.job.grid;
  Reassignment plan;
  plan.origin = grid.origin + (static_cast<double>(grid.frames_per_column) - grid.step) / 2;
  if (pixel_grid(request).samples < static_cast<double>(frames.hop)) plan.origin = -0.5;
  plan.cells_per_column = static_cast<std::int64_t>(grid.step);
  plan.frames_per_cell = grid.step / static_cast<double>(plan.cells_per_column);
  plan.cells_per_sample = static_cast<float>(1 / (plan.frames_per_cell * static_cast<double>(frames.hop)));
  plan.reach_samples = static_cast<float>(frames.size) / 2;
  plan.fft_size = request.analysis.fft_size();
  plan.hz_per_bin = static_cast<float>(request.signal.rate_hz() / plan.fft_size);
  plan.scale = view.scale;
  const FrequencyAxis axis = request.signal.frequencies();
  plan.is_two_sided = axis.is_complex;
  const double bottom = warp(view.scale, view.bottom_hz());
  plan.bottom = static_cast<float>(bottom - axis.hz_of_bin(0, plan.fft_size));  // IQ has only the linear scale.
  plan.rows_per_warp = static_cast<float>(request.height / (warp(view.scale, view.high_hz) - bottom));
  plan.rows = request.height;
  layer.job.reassignment = plan;
  layer.job.values = plan.rows;
  for (int y = 0; y < plan.rows; ++y) layer.rows[y] = {plan.rows - 1 - y, plan.rows - y, 1};
  return layer;
}

std::vector<Layer> blended_layers(const PictureRequest& request, const std::vector<BlendBand>& bands,
                                  const std::stop_token& stop) {
  std::vector<Layer> layers;
  const FrequencyAxis axis = request.signal.frequencies();
  for (const BlendBand& band : bands) {
    const auto weight_of = [&](int y) {
      return static_cast<float>(band.share(std::abs(row_edge_hz(request, y + 0.5) - axis.center_hz) / axis.rate_hz));
    };
    int last_row = request.height - 1;
    while (last_row >= 0 && weight_of(last_row) == 0) --last_row;
    if (last_row < 0) continue;

    Layer layer = stft_layer(request, band.analysis, last_row, stop);
    const bool is_cut = !axis.is_complex && band.bins < band.analysis.bins(axis);
    const std::int64_t bins = std::int64_t{band.bins} * layer.job.tapers->fft_size / band.analysis.fft_size();
    if (is_cut) layer.job.values = static_cast<int>(std::min<std::int64_t>(layer.job.values, bins));
    for (int y = 0; y < request.height; ++y) {
      RowBins& row = layer.rows[y];
      row.weight = weight_of(y);
      if (row.points == 0) row.end = std::min(row.end, layer.job.values);
      if (row.weight == 0) row = {};
    }
    layers.push_back(std::move(layer));
  }
  return layers;
}

std::vector<Layer> layers_of_tuning(const PictureRequest& request, const std::stop_token& stop) {
  const Analysis& analysis = request.analysis;
  const MethodInfo& method = method_info(analysis.method);
  const int last_row = request.height - 1;
  if (is_summarised(request)) return {summary_layer(request, stop)};
  if (method.bands != nullptr) return blended_layers(request, method.bands(analysis, request.signal.length), stop);
  if (!method.reassigns && method.sizes == nullptr) return {stft_layer(request, analysis, last_row, stop)};
  // Power cannot be gathered, nor sharpness judged, from frames that a preview skips.
  if (request.preview) return {stft_layer(request, analysis.plain(), last_row, stop)};
  if (method.reassigns) return {reassigned_layer(request, stop)};

  std::vector<Layer> layers;
  const PixelSize pixel{.samples = pixel_grid(request).samples, .cycles_per_sample = row_height(request, last_row)};
  for (const Analysis& plain : method.sizes(analysis, pixel, request.signal.length))
    layers.push_back(stft_layer(request, plain, last_row, stop));
  return layers;
}

}  // namespace

PixelGrid pixel_grid(const PictureRequest& request) {
  const double rate_hz = request.signal.rate_hz();
  return PixelGrid::of(request.view.start_s * rate_hz, request.view.end_s * rate_hz, request.width);
}

bool is_summarised(const PictureRequest& request) {
  if (!request.summaries || (is_tint(request.hue) && !request.preview)) return false;  // They hold no phase.
  const Analysis& analysis = request.analysis;
  const bool has_spectra = method_info(analysis.method).has_frame_spectra;
  // A preview may stretch columns over a few pixels, and stand in for any method.
  constexpr double preview_stretch = 8;
  const auto column_samples = static_cast<double>(request.summaries->column_samples(analysis));
  if (request.samples_per_pixel() * (request.preview ? preview_stretch : 1) < column_samples ||
      !(has_spectra || request.preview))
    return false;
  if (!request.summaries->is_optional()) return true;

  const bool is_faithful = analysis.centered && smoothing_of_summary(request, analysis).fft_size == analysis.fft_size();
  return (request.preview || is_faithful) &&
         request.summaries->has_all({request.signal.channel, analysis},
                                    samples_in_pixels(pixel_grid(request), {0, request.width}));
}

void check_image_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > limits::max_image_side_px ||
      width * height > limits::max_image_pixels) {
    throw UsageError({Setting{"width"}, " and ", Setting{"height"},
                      fmt::format(" give {} x {} pixels; the limits are 1 to {} a side and {} in all.", width, height,
                                  limits::max_image_side_px, limits::max_image_pixels)});
  }
}

std::vector<Layer> plan_layers(const PictureRequest& request, const std::stop_token& stop) {
  validate(request.analysis);
  check_image_size(request.width, request.height);

  std::vector<Layer> layers;
  for (const Signal& tuning : tunings_in(request.signal, request.view)) {
    PictureRequest own = request;
    own.signal = tuning;
    std::ranges::move(layers_of_tuning(own, stop), std::back_inserter(layers));
  }
  constexpr double pivot_hz = 1000;
  constexpr double most_gain_db = 300;
  const LevelScale scale{request.analysis.unit, request.calibration};
  for (int y = 0; y < request.height && (request.tilt_db != 0 || request.calibration); ++y) {
    const double hz = std::max(1e-9, row_edge_hz(request, y + 0.5));
    const double gain_db = request.tilt_db * std::log2(hz / pivot_hz) + scale.offset_db(hz);
    const auto gain = static_cast<float>(std::pow(10, std::clamp(gain_db, -most_gain_db, most_gain_db) / 10));
    for (Layer& layer : layers) layer.rows[y].weight *= gain;
  }
  return layers;
}

}  // namespace hopscope
