#include "engine/api/pictures.hpp"

#include <algorithm>

#include "engine/api/decoding.hpp"
#include "engine/picture/false_colour.hpp"
#include "engine/picture/layers.hpp"
#include "engine/picture/renderer.hpp"
#include "engine/scan/work_limit.hpp"

namespace hopscope::api {
namespace {

std::vector<Picture> render_on(const std::shared_ptr<Backend>& backend, const std::vector<PictureRequest>& requests,
                               const Call& call) {
  // Nothing will use the columns again, so each picture works through strips of a fraction of the budget for them.
  constexpr int budget_sharers = 4;
  std::vector renderers(requests.size(), Renderer(std::max(budget_sharers, static_cast<int>(requests.size()))));
  if (auto together = Renderer::render_together(renderers, backend, requests, call.stop, call.progress))
    return std::move(*together);

  std::vector<Picture> pictures;
  pictures.reserve(requests.size());
  for (const PictureRequest& request : requests) {
    const Progress step = call.progress.step(pictures.size(), requests.size());
    pictures.push_back(Renderer(budget_sharers).render(backend, request, call.stop, step).on_host());
  }
  return pictures;
}

/// What a summary lacks of the scope's tiles, in the scope's order. Adds those that it looks for to `count`.
std::vector<std::size_t> missing_tiles(Summary& summary, const SummaryScope& scope, const std::stop_token& stop,
                                       std::size_t& count) {
  check_work(summary.signal(), {0, summary.signal().length}, Workload::of(summary.analysis()));
  const std::int64_t tiles = std::ssize(summary.plan().tiles());
  const std::vector<std::size_t> unconfirmed =
      summary.unconfirmed({tiles * (scope.share - 1) / scope.shares, tiles * scope.share / scope.shares});
  count += unconfirmed.size();
  std::vector<std::size_t> missing = summary.not_stored(unconfirmed, stop);
  const std::size_t first_tile = summary.plan().tiles_in({scope.first_sample, scope.first_sample}).begin;
  std::rotate(missing.begin(), std::ranges::lower_bound(missing, first_tile), missing.end());
  return missing;
}

SummaryCount fill_summaries(std::vector<Summary::Lack> lacks, const SummaryScope& scope, const Call& call) {
  SummaryCount count;
  double cpu_ms = 0;
  for (Summary::Lack& lack : lacks) {
    lack.tiles = missing_tiles(*lack.summary, scope, call.stop, count.tiles);
    cpu_ms += lack.summary->estimate_ms(lack.tiles, *call.engine.cpu());
  }
  count.made = Summary::fill_together(lacks, call.backends(cpu_ms), call.stop, call.progress);
  return count;
}

}  // namespace

PictureRequest picture_request(const Input& input, Channel channel, const Settings& settings, int width, int height,
                               Interpolation usual) {
  const Appearance& look = settings.appearance;
  return {.signal = Signal::of(input.recording, channel),
          .analysis = settings.analysis,
          .view = settings.view,
          .width = width,
          .height = height,
          .background = look.subtract_background ? Background::subtract : Background::keep,
          .interpolation = look.interpolation.value_or(usual),
          .tilt_db = look.tilt_db,
          .summaries = input.spec.timeline ? input.summaries : nullptr,
          .calibration = input.spec.calibration,
          .hue = look.hue};
}

int depth_of(const Picture& picture) { return picture.indices ? IndexColumn::indices : 1; }

void copy_values(const Picture& picture, Range rows, float* out, std::int64_t pitch) {
  const std::int64_t width = picture.request.width;
  const int depth = depth_of(picture);
  const std::vector<Range> blanks = picture.request.blank_pixels();
  for (auto y = rows.begin; y < rows.end; ++y, out += pitch) {
    if (picture.indices) {
      for (std::int64_t x = 0; x < width; ++x) std::ranges::copy(picture.indices->at(x, y), out + x * depth);
    } else {
      (picture.hues ? picture.hues : picture.levels)->read(y * width, {out, static_cast<std::size_t>(width)});
    }
    for (const Range run : blanks) std::fill_n(out + run.begin * depth, run.size() * depth, NAN);
  }
}

void prepare_for_pictures(const std::vector<PictureRequest>& requests, const Call& call) {
  double cpu_ms = 0;
  const Recording* decoded = nullptr;  // The channels of one recording are decoded together.
  for (const PictureRequest& request : requests) {
    cpu_ms += Renderer().estimate(call.engine.cpu(), request, call.stop).total_ms();
    if (is_summarised(request) || request.signal.recording.get() == decoded) continue;
    decoded = request.signal.recording.get();
    cpu_ms += decoding_ms(request.signal, request.view);
  }
  call.backends(cpu_ms);
}

std::vector<Picture> render_pictures(const std::vector<PictureRequest>& requests, const Call& call) {
  // A picture grows in its back end's memory, so after a failure of the GPU the CPU starts it again.
  std::vector<Picture> pictures;
  call.backends().run([&](const std::shared_ptr<Backend>& backend) { pictures = render_on(backend, requests, call); });
  return pictures;
}

DailyLevels daily_levels(const DailyRequest& request, const Call& call) {
  const auto summary = request.summaries->of(request.subject());
  const Range all_tiles{0, std::ssize(summary->plan().tiles())};
  const Backends backends = call.backends(summary->estimate_missing_ms(all_tiles, *call.engine.cpu(), call.stop));
  return DailyLevels::of(request, &backends, call.stop, call.progress);
}

SummaryCount summarise(Summaries& summaries, const std::vector<Channel>& channels, const Analysis& analysis,
                       const SummaryScope& scope, const Call& call) {
  std::vector<Summary::Lack> lacks;
  std::vector<Summary::Lack> of_indices;
  for (const Channel channel : channels) {
    lacks.push_back({summaries.of({channel, analysis}), {}, summaries.companion_of({channel, analysis})});
    if (lacks.back().companion) of_indices.push_back({lacks.back().companion});
  }
  SummaryCount count = fill_summaries(lacks, scope, call);

  // The indices came along, except where the power had been summarised without them.
  Call rest = call;
  if (count.made > 0) rest.progress = {};
  count.made = std::max(count.made, fill_summaries(of_indices, scope, rest).made);
  return count;
}

}  // namespace hopscope::api
