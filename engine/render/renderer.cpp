#include "engine/render/renderer.hpp"

#include <algorithm>

#include "engine/base/stopwatch.hpp"
#include "engine/render/layers.hpp"

namespace hopscope {
namespace {

/// The pixels from `first` on whose columns fit in a cache together. Only huge FFTs need more than one strip.
Range next_strip(const PixelColumns& pixels, std::int64_t first, std::int64_t capacity) {
  const Range rest{first, std::ssize(pixels.of_pixel)};
  const Range columns = pixels.columns(rest);
  if (columns.size() <= capacity) return rest;
  Range strip{first, first};
  while (pixels.of_pixel[strip.end] < columns.begin + capacity) ++strip.end;
  return strip;
}

}  // namespace

Picture Renderer::render(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                         const std::stop_token& stop, const Progress& progress) {
  const Stopwatch stopwatch;
  const auto layers = plan_layers(request, stop);
  caches_.resize(layers.size());
  const auto levels =
      backend->allocate(static_cast<std::size_t>(request.width) * request.height, Backend::Contents::zeros);
  StageTimes times;
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    ColumnCache& cache = caches_[index];
    const auto affordable =
        static_cast<std::int64_t>(backend->column_budget_bytes() / sharers_ / sizeof(float)) / layer.job.values;
    // Room for a view that lies wholly inside the signal, so that the ring never has to grow during a pan.
    const double step_samples = layer.job.grid.step * static_cast<double>(layer.job.frames.hop);
    const auto in_view = static_cast<std::int64_t>(request.samples_per_pixel() * request.width / step_samples) + 3;
    const auto capacity = std::max<std::int64_t>(1, std::min(affordable, in_view));
    cache.adopt(backend, layer.job, capacity);

    const Progress of_layer = progress.step(index, layers.size());
    const auto fraction_at = [&](std::int64_t x) { return static_cast<double>(x) / request.width; };
    for (Range strip; strip.end < request.width;) {
      strip = next_strip(layer.pixels, strip.end, capacity);
      times += cache.fill(layer.pixels.columns(strip), stop,
                          of_layer.between(fraction_at(strip.begin), fraction_at(strip.end)));
      std::vector<std::int32_t> slots;
      slots.reserve(strip.size());
      for (auto x = strip.begin; x < strip.end; ++x) {
        const auto column = layer.pixels.of_pixel[x];
        slots.push_back(column == PixelColumns::none ? -1 : cache.slot(column));
      }
      backend->compose({layer.job.values, slots, layer.rows, static_cast<int>(strip.begin), request.width},
                       cache.buffer(), *levels);
    }
  }
  const auto histogram = backend->finish(*levels, request.width, request.height, request.background);
  times.compose_ms = stopwatch.elapsed_ms() - times.total_ms();
  return {request, backend, levels, histogram, times};
}

StageTimes Renderer::estimate(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                              const std::stop_token& stop) const {
  const auto layers = plan_layers(request, stop);
  StageTimes times;
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    const Range columns = layer.columns();
    const auto missing = index < caches_.size() ? caches_[index].missing(backend, layer.job, columns) : columns.size();
    if (missing == 0) continue;
    times.analyse_ms += static_cast<double>(missing) * backend->estimate_column_ms(layer.job);

    // The layers share their samples, so only the first to need them pays.
    const double share = static_cast<double>(missing) / static_cast<double>(columns.size());
    times.upload_ms = std::max(times.upload_ms, share * backend->estimate_upload_ms(layer.job, columns));
  }
  return times;
}

}  // namespace hopscope
