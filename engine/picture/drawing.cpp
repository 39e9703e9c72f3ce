#include "engine/picture/drawing.hpp"

#include <algorithm>
#include <numeric>

#include "engine/base/stopwatch.hpp"
#include "engine/dsp/contrast.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/summaries/summaries.hpp"

namespace hopscope {
namespace {

/// The first of these pixels whose columns fit in a cache together.
PixelRange next_strip(const PixelColumns& pixels, Range rest, std::int64_t capacity) {
  const ColumnRange columns = pixels.columns(rest);
  if (columns.size() <= capacity) return rest;
  PixelRange strip{rest.begin, rest.begin};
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

/// The pixels whose frames lie wholly inside the signal. At its ends a DC offset or a loud tone breaks off with a
/// click.
PixelRange inner_pixels(const PictureRequest& request) {
  const double margin_s = request.analysis.size / request.signal.rate_hz();
  const auto pixel_at = [&](double seconds) {
    return std::llround(std::clamp(request.view.fraction_of_time(seconds), -1.0, 2.0) * request.width);
  };
  const Range all{0, request.width};
  const Range inner = all.within({pixel_at(margin_s) + 1, pixel_at(request.signal.duration_s() - margin_s) - 1});
  return 2 * inner.size() < all.size() ? all : inner;
}

}  // namespace

Drawing::Drawing(std::shared_ptr<Backend> backend, PictureRequest request, DrawingMemory& memory, int sharers,
                 const std::stop_token& stop)
    : backend_(std::move(backend)),
      request_(std::move(request)),
      memory_(&memory),
      budget_bytes_(backend_->facts().column_budget_bytes / sharers) {
  const Stopwatch stopwatch;
  layers_ = plan_layers(request_, stop);
  memory.caches.resize(layers_.size());
  levels_ = backend_->allocate(static_cast<std::size_t>(request_.width) * request_.height, Buffer::Contents::zeros);
  total_ms_ = stopwatch.elapsed_ms();
}

void Drawing::draw(PixelRange pixels, const FrameReader& reader) {
  const Stopwatch stopwatch;
  const bool must_choose =
      method_info(request_.analysis.method).sizes != nullptr && layers_.size() > 1 && shares_.empty();
  const double choosing = must_choose ? 0.5 : 0;
  if (must_choose) choose_sizes(reader.step(0, 2));
  const FrameReader of_layers = reader.reporting_to(reader.progress().between(choosing, 1));
  for (std::size_t index = 0; index < layers_.size(); ++index) {
    if (layers_[index].summarised) {
      draw_summary(layers_[index], pixels, of_layers);
    } else if (shares_.empty() || !shares_[index].among->of_layer[shares_[index].place].empty()) {
      draw_layer(index, pixels, of_layers.step(index, layers_.size()));
    }
  }
  total_ms_ += stopwatch.elapsed_ms();
}

/// The layers of each tuning share their pixels among themselves.
void Drawing::choose_sizes(const FrameReader& reader) {
  for (auto first = layers_.begin(); first != layers_.end();) {
    PictureRequest own = request_;
    own.signal = first->job.signal;
    const auto end = std::find_if(first, layers_.end(), [&](const Layer& one) { return one.job.signal != own.signal; });
    const auto among = std::make_shared<const LayerShares>(memory_->chooser.choose(own, {first, end}, reader, times_));
    for (std::size_t place = 0; first != end; ++first) shares_.push_back({among, place++});
  }
}

ComposeJob Drawing::compose_job(const Layer& layer, PixelRange pixels, std::span<const std::int32_t> slots) const {
  return {.values = layer.job.values,
          .slots = slots,
          .rows = layer.rows,
          .first_x = static_cast<int>(pixels.begin),
          .width = request_.width,
          .ends = {layer.job.tapers->fft_size, layer.job.tapers->edge_gain, layer.job.signal.is_complex()},
          .lift = layer.lift};
}

void Drawing::draw_summary(const Layer& layer, PixelRange pixels, const FrameReader& reader) {
  constexpr std::int64_t most_strip_floats = 1 << 23;
  const std::int64_t strip_px = std::max<std::int64_t>(1, most_strip_floats / layer.job.values);
  const auto missing = request_.preview ? Summaries::Missing::sample : Summaries::Missing::summarise;
  std::vector<float>& columns = memory_->summary_columns;

  for (auto first = pixels.begin; first < pixels.end; first += strip_px) {
    const PixelRange strip = pixels.within({first, first + strip_px});
    columns.resize(strip.size() * layer.job.values);
    const FrameReader of_strip = reader.step((first - pixels.begin) / strip_px, ceil_div(pixels.size(), strip_px));
    if (!request_.summaries->pool({request_.signal.channel, *layer.summarised}, pixel_grid(request_), strip, missing,
                                  columns, of_strip))
      is_whole_ = false;

    const auto buffer = backend_->allocate(columns.size(), Buffer::Contents::undefined);
    buffer->write(0, columns);
    std::vector<std::int32_t> slots(strip.size());
    std::iota(slots.begin(), slots.end(), 0);
    kernels().compose(compose_job(layer, strip, slots), *buffer, *levels_);
  }
}

void Drawing::draw_layer(std::size_t index, PixelRange pixels, const FrameReader& reader) {
  const Layer& layer = layers_[index];
  ColumnCache& cache = memory_->caches.at(index);
  const std::int64_t capacity = capacity_for(
      layer, request_, budget_bytes_ / std::max<std::size_t>(1, request_.signal.recording->tunings().size()));
  cache.adopt(backend_, layer.job, capacity);
  const auto fraction_at = [&](std::int64_t x) {
    return static_cast<double>(x - pixels.begin) / static_cast<double>(pixels.size());
  };

  for (PixelRange strip{pixels.begin, pixels.begin}; strip.end < pixels.end;) {
    strip = next_strip(layer.pixels, {strip.end, pixels.end}, capacity);
    const Progress of_strip = reader.progress().between(fraction_at(strip.begin), fraction_at(strip.end));
    times_ += cache.fill(layer.pixels.columns(strip), reader.reporting_to(of_strip));

    std::vector<std::int32_t> slots;
    slots.reserve(strip.size());
    for (auto x = strip.begin; x < strip.end; ++x) {
      const auto column = layer.pixels.of_pixel[x];
      slots.push_back(column == PixelColumns::none ? -1 : cache.slot(column));
    }
    ComposeJob job = compose_job(layer, strip, slots);
    if (!shares_.empty()) job.map = shares_[index].among->map(shares_[index].place, strip);
    kernels().compose(job, cache.buffer(), *levels_);
  }
}

Picture Drawing::finish() {
  const Stopwatch stopwatch;
  FinishJob job{request_.width, request_.height, request_.background, inner_pixels(request_), !shares_.empty()};
  for (const Range run : request_.blank_pixels()) job.blank_pixels += static_cast<int>(run.size());
  const PictureLevels levels = kernels().finish(job, *levels_);
  constexpr double dc_reach_bins = 3;
  const Recording& recording = *request_.signal.recording;
  // The middle of a radio's band is not at the picture's edge, and may well hold the signal.
  const double dc_reach_hz =
      recording.is_complex() ? request_.view.low_hz : dc_reach_bins * recording.rate_hz() / request_.analysis.size;
  const auto contrast =
      auto_contrast(levels.rows, request_.view, dc_reach_hz,
                    recording.is_measured() || recording.is_complex() ? Rumble::none : Rumble::possible);
  times_.compose_ms = total_ms_ + stopwatch.elapsed_ms() - times_.total_ms();
  return {request_, backend_, levels_, levels.histogram, times_, contrast, is_whole_};
}

Picture Drawing::finish_less(const Picture& other) {
  Picture picture = finish();
  // What is too faint to show in either picture is mostly noise, and must not widen the range.
  const auto lowest_db = [](const Picture& one) { return static_cast<float>(one.contrast.value_or(DbRange()).low); };
  const Stopwatch stopwatch;
  picture.histogram =
      kernels().subtract(*levels_, *other.levels, static_cast<std::size_t>(request_.width) * request_.height,
                         std::min(lowest_db(picture), lowest_db(other)));
  picture.contrast = difference_contrast(picture.histogram);
  picture.times.compose_ms += stopwatch.elapsed_ms();
  picture.times += other.times;
  picture.is_whole = picture.is_whole && other.is_whole;
  return picture;
}

}  // namespace hopscope
