#include "engine/picture/false_colour.hpp"

#include <numeric>

#include "engine/picture/layers.hpp"
#include "engine/scan/scan.hpp"
#include "engine/scan/stretches.hpp"
#include "engine/summaries/summaries.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// A float holds 0xRRGGBB exactly. What is still to come is NaN, and so shows its level.
std::vector<float> colours_of(const IndexMap& map, const PictureRequest& request, bool is_whole) {
  constexpr std::int64_t strip_px = 16;  // Their columns stay in the cache.
  const IndexScale scale(request.signal.rate_hz());
  std::vector<float> colours(static_cast<std::size_t>(request.width) * request.height);
  parallel_for(ceil_div(request.width, strip_px), [&](std::int64_t strip, int /*worker*/) {
    const Range pixels = Range{strip * strip_px, (strip + 1) * strip_px}.within({0, request.width});
    for (std::int64_t y = 0; y < request.height; ++y) {
      for (auto x = pixels.begin; x < pixels.end; ++x) {
        const IndexValues values = map.at(x, y);
        const float of_nothing = is_whole ? 0 : NAN;
        colours[y * request.width + x] =
            std::isnan(values.front()) ? of_nothing : static_cast<float>(scale.colour_of(values));
      }
    }
  });
  return colours;
}

}  // namespace

double shortest_indexed_view_s(const Recording& recording) {
  constexpr std::int64_t usual_columns = 100;
  constexpr std::int64_t fewest_columns = 8;
  const std::int64_t samples =
      std::clamp(recording.length() / 2, fewest_columns * IndexColumn::samples, usual_columns * IndexColumn::samples);
  return static_cast<double>(samples) / recording.rate_hz();
}

bool shows_indices(const PictureRequest& request) {
  return request.hue == Hue::indices && request.view.duration_s() >= shortest_indexed_view_s(*request.signal.recording);
}

IndexMap::IndexMap(const PictureRequest& request, std::vector<float> columns)
    : columns_(std::move(columns)),
      rows_(row_table(request.view, request.height, IndexColumn::frame_samples, request.signal.frequencies())),
      rate_hz_(request.signal.rate_hz()) {}

IndexValues IndexMap::at(std::int64_t x, std::int64_t y) const {
  const RowBins& row = rows_[y];
  if (row.end <= row.first) return {NAN, NAN, NAN};
  IndexValues values{};
  for (std::int64_t index = 0; index < IndexColumn::indices; ++index) {
    const float* const bins = &columns_[x * IndexColumn::values + index * IndexColumn::bins];
    values[index] = std::accumulate(bins + row.first, bins + row.end, 0.0F) / static_cast<float>(row.end - row.first);
  }
  return with_events_per_minute(values, rate_hz_);
}

void add_indices(Picture& picture, const std::stop_token& stop, const Progress& progress) {
  const PictureRequest& request = picture.request;
  if (request.preview && !request.summaries) return;
  std::vector<float> columns(static_cast<std::size_t>(request.width) * IndexColumn::values);
  const auto pool = [&](const FrameReader& reader) {
    if (!request.summaries) {
      pool_indices(request.signal, pixel_grid(request), columns, reader);
      return true;
    }
    return request.summaries->pool(
        Summaries::Subject::of_indices(request.signal.channel), pixel_grid(request), {0, request.width},
        request.preview ? Summaries::Missing::sample : Summaries::Missing::summarise, columns, reader);
  };
  const bool is_whole = scan_whole(picture.backend, request.signal, pool, stop, progress);

  picture.is_whole = picture.is_whole && is_whole;
  picture.indices = std::make_shared<const IndexMap>(request, std::move(columns));
  const std::vector<float> colours = colours_of(*picture.indices, request, is_whole);
  const auto hues = picture.backend->allocate(colours.size(), Buffer::Contents::undefined);
  hues->write(0, colours);
  picture.hues = hues;
}

double estimate_indices_ms(const PictureRequest& request, const Backend& backend, const std::stop_token& stop) {
  if (request.preview) return 0;
  const SampleRange samples = samples_in_pixels(pixel_grid(request), {0, request.width});
  if (request.summaries)
    return request.summaries->estimate_ms(Summaries::Subject::of_indices(request.signal.channel), samples, backend,
                                          stop);
  const auto recorded = request.signal.recording->gaps()->recorded_in(samples.within({0, request.signal.length}));
  return backend.estimate_column_ms(frame_job(request.signal, index_analysis, index_analysis.hop)) *
         static_cast<double>(recorded) / IndexColumn::frame_samples;
}

}  // namespace hopscope
