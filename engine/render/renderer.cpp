#include "engine/render/renderer.hpp"

#include <algorithm>

#include "engine/audio/channel_splitter.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/render/stretches.hpp"

namespace hopscope {
namespace {

/// How many pixels of each picture to draw before the next has its turn, so that all find the samples that the first
/// has read still in memory. Nothing where they have no costly reading in common.
std::optional<int> shared_strip_px(const Backend& backend, std::span<const PictureRequest> requests) {
  // A GPU keeps the samples that it has been sent, and a preview skips most of them.
  if (backend.is_gpu() || requests.size() < 2 || requests.front().preview) return std::nullopt;
  const PictureRequest& first = requests.front();
  const auto is_alike = [&](const PictureRequest& request) {
    return request.signal.recording == first.signal.recording && request.width == first.width && !request.minus &&
           !is_summarised(request);
  };
  if (!std::ranges::all_of(requests, is_alike)) return std::nullopt;

  const double frames = static_cast<double>(ChannelSplitter::stretch_samples) / first.signal.recording->channels();
  const double strip_px = (frames - first.analysis.size) / first.samples_per_pixel();
  if (strip_px < 1) return std::nullopt;
  return static_cast<int>(std::min<double>(strip_px, first.width));
}

std::pair<SharedGaps, SharedGaps> gaps_in(const PictureRequest& request) {
  return {request.signal.recording->gaps(), request.minus ? request.minus->signal.recording->gaps() : nullptr};
}

StageTimes estimate_drawing(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                            const DrawingMemory& memory, const std::stop_token& stop) {
  const auto layers = plan_layers(request, stop);
  StageTimes times;
  if (is_summarised(request)) {
    const Range samples = samples_in_pixels(pixel_grid(request), {0, request.width});
    if (!request.preview)
      times.analyse_ms =
          request.summaries->estimate_ms({request.signal.channel, request.analysis}, samples, *backend, stop);
    return times;
  }
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    const Range columns = layer.columns();
    const auto missing =
        index < memory.caches.size() ? memory.caches[index].missing(backend, layer.job, columns) : columns.size();
    if (missing == 0) continue;
    times.analyse_ms += static_cast<double>(missing) * backend->estimate_column_ms(layer.job);

    // The layers share their samples, so only the first to need them pays.
    const double share = static_cast<double>(missing) / static_cast<double>(columns.size());
    times.upload_ms = std::max(times.upload_ms, share * backend->estimate_upload_ms(layer.job, columns));
  }
  // Choosing among sizes transforms the view once more.
  if (method_info(request.analysis.method).sizes != nullptr && layers.size() > 1) times.analyse_ms *= 2;
  return times;
}

}  // namespace

Picture Renderer::render(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                         const std::stop_token& stop, const Progress& progress) {
  const auto gaps = gaps_in(request);
  Picture picture = render_once(backend, request, stop, progress);
  // Reading has found damage, whose edges must not show as clicks.
  return gaps_in(request) == gaps ? picture : render_once(backend, request, stop, progress);
}

Picture Renderer::render_once(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                              const std::stop_token& stop, const Progress& progress) {
  if (!request.minus) {
    minus_memory_ = {};
    Drawing drawing(backend, request, memory_, sharers_, stop);
    drawing.draw({0, request.width}, stop, progress);
    return drawing.finish();
  }

  Drawing own(backend, request, memory_, sharers_, stop);
  Drawing other(backend, request.of_minus(), minus_memory_, sharers_, stop);
  own.draw({0, request.width}, stop, progress.step(0, 2));
  other.draw({0, request.width}, stop, progress.step(1, 2));
  return own.finish_less(other.finish());
}

std::optional<std::vector<Picture>> Renderer::render_together(std::span<Renderer> renderers,
                                                              const std::shared_ptr<Backend>& backend,
                                                              std::span<const PictureRequest> requests,
                                                              const std::stop_token& stop, const Progress& progress) {
  const auto strip_px = shared_strip_px(*backend, requests);
  if (!strip_px) return std::nullopt;
  const auto& recording = requests.front().signal.recording;
  const auto splitter = ChannelSplitter::attach_to(recording);
  if (!splitter && !recording->is_decoded_on_demand()) return std::nullopt;

  const SharedGaps gaps = recording->gaps();
  std::vector<Drawing> drawings;
  drawings.reserve(requests.size());
  for (std::size_t index = 0; index < requests.size(); ++index)
    drawings.emplace_back(backend, requests[index], renderers[index].memory_, renderers[index].sharers_, stop);

  const Range all{0, requests.front().width};
  const std::size_t steps = ceil_div(all.size(), *strip_px) * drawings.size();
  std::size_t step = 0;
  for (std::int64_t x = 0; x < all.end; x += *strip_px) {
    for (Drawing& drawing : drawings) drawing.draw(all.within({x, x + *strip_px}), stop, progress.step(step++, steps));
  }

  if (recording->gaps() != gaps) return std::nullopt;

  std::vector<Picture> pictures;
  pictures.reserve(drawings.size());
  for (Drawing& drawing : drawings) pictures.push_back(drawing.finish());
  return pictures;
}

StageTimes Renderer::estimate(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                              const std::stop_token& stop) const {
  StageTimes times = estimate_drawing(backend, request, memory_, stop);
  if (request.minus) times += estimate_drawing(backend, request.of_minus(), minus_memory_, stop);
  return times;
}

}  // namespace hopscope
