#include "engine/picture/renderer.hpp"

#include <algorithm>
#include <deque>

#include "engine/base/stopwatch.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/picture/false_colour.hpp"
#include "engine/picture/hues.hpp"
#include "engine/scan/scan.hpp"
#include "engine/scan/stretches.hpp"
#include "engine/summaries/summaries.hpp"

namespace hopscope {
namespace {

/// Whether pictures have costly reading in common.
bool gain_by_one_read(const Backend& backend, std::span<const PictureRequest> requests) {
  // A GPU keeps the samples that it has been sent, and a preview skips most of them.
  if (backend.is_gpu() || requests.size() < 2 || requests.front().preview) return false;
  const PictureRequest& first = requests.front();
  const auto is_alike = [&](const PictureRequest& request) {
    return request.signal.recording == first.signal.recording && request.width == first.width && !request.minus &&
           request.hue == Hue::level && !is_summarised(request);
  };
  constexpr int many_channels = 5;  // With fewer, going through memory costs more than reading a plain file again.
  const Recording& recording = *first.signal.recording;
  return std::ranges::all_of(requests, is_alike) &&
         (recording.is_decoded_on_demand() || (recording.channels() >= many_channels && !recording.is_growing()));
}

bool needs_hues(const PictureRequest& request) {
  return shows_indices(request) || (is_tint(request.hue) && !request.preview);
}

/// Roughly, against a plain picture's analysis.
double cost_of_hues(Hue hue) {
  if (hue == Hue::indices) return 0.4;
  return hue == Hue::phase ? 1.2 : 2.5;
}

struct Strip {
  SampleRange samples;
  PixelRange pixels;
};

/// Draws a picture from left to right, in strips that are narrow enough to share their samples with other pictures.
/// Drawing adds to the picture, so a strip that has been drawn twice spoils it.
class StripReducer final : public Reducer<Strip, bool> {
 public:
  StripReducer(const PictureRequest& request, Drawing& drawing)
      : request_(request), grid_(pixel_grid(request)), drawing_(drawing) {}

  ScanPlan plan(const Backend& /*backend*/) const override {
    return {request_.signal, samples_in_pixels(grid_, {0, request_.width})};
  }

  std::optional<Strip> next_part(const PartAdvice& advice) override {
    const PixelRange rest{next_x_, request_.width};
    if (rest.empty()) return std::nullopt;
    const double room_px = static_cast<double>(advice.most_samples) / grid_.samples;
    const bool takes_all = room_px < 1 || room_px >= static_cast<double>(rest.size());
    const PixelRange pixels = takes_all ? rest : PixelRange(next_x_, next_x_ + static_cast<std::int64_t>(room_px));
    next_x_ = pixels.end;
    return Strip{samples_in_pixels(grid_, pixels), pixels};
  }

  bool reduce(const Strip& strip, const FrameReader& reader) const override {
    drawing_.draw(strip.pixels, reader);
    return true;
  }
  void merge(const Strip& /*strip*/, bool&& /*is_drawn*/) override {}

 private:
  const PictureRequest& request_;
  PixelGrid grid_;
  Drawing& drawing_;
  std::int64_t next_x_ = 0;
};

StageTimes estimate_drawing(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                            const DrawingMemory& memory, const std::stop_token& stop) {
  const auto layers = plan_layers(request, stop);
  StageTimes times;
  if (is_summarised(request)) {
    const SampleRange samples = samples_in_pixels(pixel_grid(request), {0, request.width});
    if (!request.preview)
      times.analyse_ms =
          request.summaries->estimate_ms({request.signal.channel, request.analysis}, samples, *backend, stop);
    return times;
  }
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    const ColumnRange columns = layer.columns();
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
  // Which frames a pixel shows depends on the gaps, so a picture is planned inside its scan, which may repeat it.
  const auto draw = [&](const PictureRequest& one, DrawingMemory& memory, const Progress& of_one) {
    const auto draw_all = [&](const FrameReader& reader) {
      Drawing drawing(backend, one, memory, sharers_, stop);
      drawing.draw({0, one.width}, reader);
      return drawing;
    };
    return scan_whole(backend, one.signal, draw_all, stop, of_one);
  };
  check_hue(request.hue, *request.signal.recording, request.analysis,
            request.against ? request.against->recording.get() : nullptr);
  if (!request.minus) {
    minus_memory_ = {};
    if (!needs_hues(request)) return draw(request, memory_, progress).finish();

    const double share_of_levels = 1 / (1 + cost_of_hues(request.hue));
    Picture picture = draw(request, memory_, progress.between(0, share_of_levels)).finish();
    const Stopwatch stopwatch;
    if (shows_indices(request)) {
      add_indices(picture, stop, progress.between(share_of_levels, 1));
    } else {
      picture.hues = find_hues(backend, request, stop, progress.between(share_of_levels, 1));
    }
    picture.times.analyse_ms += stopwatch.elapsed_ms();
    return picture;
  }
  Drawing own = draw(request, memory_, progress.step(0, 2));
  return own.finish_less(draw(request.of_minus(), minus_memory_, progress.step(1, 2)).finish());
}

std::optional<std::vector<Picture>> Renderer::render_together(std::span<Renderer> renderers,
                                                              const std::shared_ptr<Backend>& backend,
                                                              std::span<const PictureRequest> requests,
                                                              const std::stop_token& stop, const Progress& progress) {
  if (!gain_by_one_read(*backend, requests)) return std::nullopt;
  const auto& recording = requests.front().signal.recording;
  const SharedGaps gaps = recording->gaps();

  std::deque<Drawing> drawings;
  std::deque<StripReducer> strips;
  std::vector<AnyReducer*> reducers;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    drawings.emplace_back(backend, requests[index], renderers[index].memory_, renderers[index].sharers_, stop);
    reducers.push_back(&strips.emplace_back(requests[index], drawings.back()));
  }
  scan(backend, reducers, stop, progress);

  if (recording->gaps() != gaps) return std::nullopt;  // Reading has found damage, so they must be planned again.

  std::vector<Picture> pictures;
  pictures.reserve(drawings.size());
  for (Drawing& drawing : drawings) pictures.push_back(drawing.finish());
  return pictures;
}

StageTimes Renderer::estimate(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                              const std::stop_token& stop) const {
  StageTimes times = estimate_drawing(backend, request, memory_, stop);
  if (request.minus) times += estimate_drawing(backend, request.of_minus(), minus_memory_, stop);
  if (shows_indices(request)) {
    times.analyse_ms += estimate_indices_ms(request, *backend, stop);
  } else if (needs_hues(request)) {
    times.analyse_ms += cost_of_hues(request.hue) * estimate_drawing(backend, request, {}, stop).analyse_ms;
  }
  return times;
}

}  // namespace hopscope
