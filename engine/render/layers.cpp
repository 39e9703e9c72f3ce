#include "engine/render/layers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"

namespace hopscope {
namespace {

PixelGrid pixel_grid(const PictureRequest& request) {
  const double rate_hz = request.signal.rate_hz();
  return PixelGrid::of(request.view.start_s * rate_hz, request.view.end_s * rate_hz, request.width);
}

Layer stft_layer(const PictureRequest& request, const Analysis& analysis, const std::stop_token& stop) {
  const auto pixels = pixel_grid(request);
  const auto hop = analysis.hop_for(pixels.samples);
  // Checked before the tapers are made, which takes seconds at the largest sizes.
  check_work(std::min(pixels.samples * pixels.width, static_cast<double>(request.signal.length)) /
             static_cast<double>(hop) * analysis.fft_size() * analysis.taper_count());
  Layer layer{frame_job(request.signal, analysis, hop, stop), {}, {}};
  layer.pixels = PixelColumns::of(pixels, layer.job.frames, request.signal.length);
  auto& grid = layer.pixels.grid;
  if (request.preview) {
    grid.origin += static_cast<double>(grid.frames_per_column - 1) / 2;
    grid.frames_per_column = 1;
    grid.adopts_last_frame = false;
  }
  layer.job.grid = grid;
  layer.rows = row_table(request.view, request.height, analysis.fft_size(), request.signal.rate_hz());
  return layer;
}

Layer reassigned_layer(const PictureRequest& request, const std::stop_token& stop) {
  Layer layer = stft_layer(request, request.analysis, stop);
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
  const double bottom = warp(view.scale, view.bottom_hz());
  plan.bottom = static_cast<float>(bottom);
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
  const double rate_hz = request.signal.rate_hz();
  for (const BlendBand& band : bands) {
    const auto weight_of = [&](int y) {
      return static_cast<float>(band.share(request.view.frequency_at(1 - (y + 0.5) / request.height) / rate_hz));
    };
    int y = 0;
    while (y < request.height && weight_of(y) == 0) ++y;
    if (y == request.height) continue;
    Layer layer = stft_layer(request, band.analysis, stop);
    layer.job.values = band.bins;
    for (y = 0; y < request.height; ++y) {
      auto& row = layer.rows[y];
      row.weight = weight_of(y);
      row.end = row.weight > 0 ? std::min(row.end, layer.job.values) : 0;
    }
    layers.push_back(std::move(layer));
  }
  return layers;
}

}  // namespace

void check_image_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > limits::max_image_side_px ||
      width * height > limits::max_image_pixels) {
    throw UsageError({Setting{"width"}, " and ", Setting{"height"},
                      fmt::format(" give {} x {} pixels; the limits are 1 to {} a side and {} in all.", width, height,
                                  limits::max_image_side_px, limits::max_image_pixels)});
  }
}

ColumnJob frame_job(const Signal& signal, const Analysis& analysis, std::int64_t hop, const std::stop_token& stop) {
  const auto frames = FrameGrid::of(signal.length, analysis.size, hop, analysis.centered);
  return {.signal = signal,
          .tapers = tapers_for(analysis, signal.rate_hz(), stop),
          .frames = frames,
          .grid = ColumnGrid::one_per_frame(frames.count),
          .pool = analysis.pool,
          .values = analysis.bins()};
}

std::vector<Layer> plan_layers(const PictureRequest& request, const std::stop_token& stop) {
  const Analysis& analysis = request.analysis;
  validate(analysis);
  check_image_size(request.width, request.height);

  const MethodInfo& method = method_info(analysis.method);
  if (method.bands != nullptr) return blended_layers(request, method.bands(analysis, request.signal.length), stop);
  if (!method.reassigns) return {stft_layer(request, analysis, stop)};
  // Power cannot be gathered from frames that a preview skips.
  return {request.preview ? stft_layer(request, analysis.plain(), stop) : reassigned_layer(request, stop)};
}

}  // namespace hopscope
