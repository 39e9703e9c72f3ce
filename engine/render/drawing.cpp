#include "engine/render/drawing.hpp"

#include <algorithm>

#include "engine/base/stopwatch.hpp"

namespace hopscope {
namespace {

/// The first of these pixels whose columns fit in a cache together.
Range next_strip(const PixelColumns& pixels, Range rest, std::int64_t capacity) {
  const Range columns = pixels.columns(rest);
  if (columns.size() <= capacity) return rest;
  Range strip{rest.begin, rest.begin};
  while (pixels.of_pixel[strip.end] < columns.begin + capacity) ++strip.end;
  return strip;
}

std::int64_t capacity_for(const Layer& layer, const PictureRequest& request, std::size_t budget_bytes) {
  const auto affordable = static_cast<std::int64_t>(budget_bytes / sizeof(float)) / layer.job.values;
  // Room for a view that lies wholly inside the signal, so that the ring never has to grow during a pan.
  const double step_samples = layer.job.grid.step * static_cast<double>(layer.job.frames.hop);
  const auto in_view = static_cast<std::int64_t>(request.samples_per_pixel() * request.width / step_samples) + 3;
  return std::max<std::int64_t>(1, std::min(affordable, in_view));
}

}  // namespace

Drawing::Drawing(std::shared_ptr<Backend> backend, PictureRequest request, std::vector<ColumnCache>& caches,
                 int sharers, const std::stop_token& stop)
    : backend_(std::move(backend)), request_(std::move(request)), caches_(&caches) {
  const Stopwatch stopwatch;
  layers_ = plan_layers(request_, stop);
  caches.resize(layers_.size());
  levels_ = backend_->allocate(static_cast<std::size_t>(request_.width) * request_.height, Backend::Contents::zeros);
  for (std::size_t index = 0; index < layers_.size(); ++index) {
    capacities_.push_back(capacity_for(layers_[index], request_, backend_->column_budget_bytes() / sharers));
    caches[index].adopt(backend_, layers_[index].job, capacities_.back());
  }
  total_ms_ = stopwatch.elapsed_ms();
}

void Drawing::draw(Range pixels, const std::stop_token& stop, const Progress& progress) {
  const Stopwatch stopwatch;
  for (std::size_t index = 0; index < layers_.size(); ++index)
    draw_layer(index, pixels, stop, progress.step(index, layers_.size()));
  total_ms_ += stopwatch.elapsed_ms();
}

void Drawing::draw_layer(std::size_t index, Range pixels, const std::stop_token& stop, const Progress& progress) {
  const Layer& layer = layers_[index];
  ColumnCache& cache = caches_->at(index);
  const auto fraction_at = [&](std::int64_t x) {
    return static_cast<double>(x - pixels.begin) / static_cast<double>(pixels.size());
  };

  for (Range strip{pixels.begin, pixels.begin}; strip.end < pixels.end;) {
    strip = next_strip(layer.pixels, {strip.end, pixels.end}, capacities_[index]);
    times_ += cache.fill(layer.pixels.columns(strip), stop,
                         progress.between(fraction_at(strip.begin), fraction_at(strip.end)));

    std::vector<std::int32_t> slots;
    slots.reserve(strip.size());
    for (auto x = strip.begin; x < strip.end; ++x) {
      const auto column = layer.pixels.of_pixel[x];
      slots.push_back(column == PixelColumns::none ? -1 : cache.slot(column));
    }
    backend_->compose({layer.job.values, slots, layer.rows, static_cast<int>(strip.begin), request_.width},
                      cache.buffer(), *levels_);
  }
}

Picture Drawing::finish() {
  const Stopwatch stopwatch;
  const auto histogram = backend_->finish(*levels_, request_.width, request_.height, request_.background);
  times_.compose_ms = total_ms_ + stopwatch.elapsed_ms() - times_.total_ms();
  return {request_, backend_, levels_, histogram, times_};
}

}  // namespace hopscope
