#include "engine/picture/live_renderer.hpp"

#include <algorithm>

#include "engine/base/stopwatch.hpp"
#include "engine/summaries/summaries.hpp"

namespace hopscope {
namespace {
using Pictures = LiveRenderer::Pictures;

/// Work that is estimated to be shorter than this gets no preview.
constexpr double quick_estimate_ms = 45;
/// Work that was taken for quick, or a preview, is given up after this long.
constexpr std::chrono::milliseconds quick_limit{90};

constexpr double preview_estimate_ms = 20;
constexpr int narrowest_preview_px = 8;
/// How much narrower a preview is made after one has run out of time.
constexpr int preview_narrowing = 8;
/// A preview is thrown away, so it takes only this fraction of the budget for columns.
constexpr int preview_budget_sharers = 8;

/// Those estimates leave out opening files, so a timeline gets a third of the time. On a GPU it gets a sixth, so that
/// something new shows within one frame of the display.
double share_of_time(const Backend& backend, const std::vector<PictureRequest>& requests) {
  const auto is_timeline = [](const PictureRequest& request) { return request.signal.recording->has_many_files(); };
  if (std::ranges::none_of(requests, is_timeline)) return 1;
  return backend.is_gpu() ? 1.0 / 6 : 1.0 / 3;
}

Pictures delivered(Pictures pictures, LiveRenderer::Delivery delivery) {
  if (delivery == LiveRenderer::Delivery::on_host) {
    for (Picture& picture : pictures) picture = picture.on_host();
  }
  return pictures;
}

void narrow(PictureRequest& request, double factor) {
  const int least_px = std::min(request.width, narrowest_preview_px);
  request.width = std::max(least_px, static_cast<int>(request.width / std::max(1.0, factor)));
}

Pictures render_previews(const std::shared_ptr<Backend>& backend, const std::vector<PictureRequest>& requests,
                         const std::stop_token& stop) {
  Pictures pictures;
  for (const auto& request : requests)
    pictures.push_back(Renderer(preview_budget_sharers).render(backend, request, stop));
  return pictures;
}

}  // namespace

Pictures LiveRenderer::render(const Requests& requests, Delivery delivery, const std::stop_token& stop,
                              const Progress& progress, const std::function<void(Pictures)>& on_preview) {
  if (renderers_.size() != requests.size()) {
    renderers_.assign(requests.size(), Renderer(static_cast<int>(requests.size())));
  }

  Pictures pictures;
  engine_.backends_for(0).run([&](const BackendPointer& backend) {
    const auto needs_no_fft = [](const PictureRequest& one) {
      return is_summarised(one) && (!one.minus || is_summarised(one.of_minus()));
    };
    if (!requests.empty() && std::ranges::all_of(requests, needs_no_fft)) {
      const auto show = [&](Pictures rough) { on_preview(delivered(std::move(rough), delivery)); };
      pictures = delivered(from_summaries(backend, requests, stop, progress, show), delivery);
      return;
    }

    auto made = exact_if_quick(backend, requests, stop);
    if (!made) {
      on_preview(delivered(preview(backend, requests, stop), delivery));
      made = exact(backend, requests, stop, progress);
    }
    pictures = delivered(std::move(*made), delivery);
  });
  return pictures;
}

Pictures LiveRenderer::summarised_so_far(const BackendPointer& backend, const Requests& requests,
                                         const std::stop_token& stop) {
  Pictures pictures;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    PictureRequest rough = requests[index];
    rough.preview = true;
    const auto earlier = rough.summaries->earlier_analysis({rough.signal.channel, rough.analysis});
    pictures.push_back(renderers_[index].render(backend, rough, stop));
    pictures.back().request.preview = !pictures.back().is_whole;
    if (pictures.back().is_whole || !earlier || rough.minus) continue;

    rough.analysis = *earlier;
    if (!is_summarised(rough)) continue;
    if (Picture old = renderers_[index].render(backend, rough, stop); old.is_whole) pictures.back() = std::move(old);
  }
  return pictures;
}

Pictures LiveRenderer::from_summaries(const BackendPointer& backend, const Requests& requests,
                                      const std::stop_token& stop, const Progress& progress,
                                      const std::function<void(Pictures)>& on_preview) {
  Pictures pictures;
  try {
    pictures = summarised_so_far(backend, requests, alarm_.after(quick_limit));
  } catch (const Cancelled&) {
    pictures = summarised_so_far(backend, requests, stop);
  }
  if (std::ranges::none_of(pictures, [](const Picture& picture) { return picture.request.preview; })) return pictures;
  on_preview(std::move(pictures));

  // Showing takes at most a tenth of the time.
  constexpr double least_pause_ms = 500;
  const Stopwatch stopwatch;
  double next_ms = least_pause_ms;
  const Progress showing([&](double fraction) {
    progress.report(fraction);
    const double before_ms = stopwatch.elapsed_ms();
    if (before_ms < next_ms) return;
    on_preview(summarised_so_far(backend, requests, stop));
    next_ms = stopwatch.elapsed_ms() + std::max(least_pause_ms, 10 * (stopwatch.elapsed_ms() - before_ms));
  });

  Pictures exact;
  for (std::size_t index = 0; index < requests.size(); ++index)
    exact.push_back(Renderer().render(backend, requests[index], stop, showing.step(index, requests.size())));
  return exact;
}

Pictures LiveRenderer::exact(const BackendPointer& backend, const Requests& requests, const std::stop_token& stop,
                             const Progress& progress) {
  if (auto together = Renderer::render_together(renderers_, backend, requests, stop, progress))
    return std::move(*together);

  Pictures pictures;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    pictures.push_back(renderers_[index].render(backend, requests[index], stop, progress.step(index, requests.size())));
  }
  return pictures;
}

std::optional<Pictures> LiveRenderer::exact_if_quick(const BackendPointer& backend, const Requests& requests,
                                                     const std::stop_token& stop) {
  double estimate_ms = 0;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    estimate_ms += renderers_[index].estimate(backend, requests[index], stop).total_ms();
  }
  if (estimate_ms > quick_estimate_ms * share_of_time(*backend, requests)) return std::nullopt;

  try {
    return exact(backend, requests, alarm_.after(quick_limit), {});
  } catch (const Cancelled&) {
    throw_if_stopped(stop);
    return std::nullopt;
  }
}

std::optional<Pictures> LiveRenderer::cached_blocks(const BackendPointer& backend, Requests requests,
                                                    const std::stop_token& stop) {
  for (std::size_t index = 0; index < requests.size(); ++index) {
    requests[index].interpolation = Interpolation::none;
    if (is_summarised(requests[index]) || renderers_[index].estimate(backend, requests[index], stop).total_ms() > 0)
      return std::nullopt;
  }
  Pictures pictures = exact(backend, requests, stop, {});
  for (Picture& picture : pictures) picture.request.preview = true;
  return pictures;
}

Pictures LiveRenderer::preview(const BackendPointer& backend, const Requests& requests, const std::stop_token& stop) {
  if (auto blocks = cached_blocks(backend, requests, stop)) return std::move(*blocks);

  Requests rough = requests;
  BackendPointer maker = backend;
  for (PictureRequest& request : rough) {
    request.analysis.hop = request.hop();  // Fewer pixels must not change an automatic hop.
    if (request.minus) request.minus->analysis.hop = request.of_minus().hop();
    request.preview = true;
    // A GPU would first be sent all the samples in view, while the CPU reads only the frames that it needs.
    if (Renderer().estimate(backend, request, stop).upload_ms > 0) maker = engine_.cpu();
  }

  const double budget_ms = preview_estimate_ms * share_of_time(*backend, requests) / static_cast<double>(rough.size());
  for (PictureRequest& request : rough)
    narrow(request, Renderer().estimate(maker, request, stop).total_ms() / budget_ms);

  const auto can_narrow = [](const PictureRequest& request) { return request.width > narrowest_preview_px; };
  while (std::ranges::any_of(rough, can_narrow)) {
    try {
      return render_previews(maker, rough, alarm_.after(quick_limit));
    } catch (const Cancelled&) {
      throw_if_stopped(stop);
      for (PictureRequest& request : rough) narrow(request, preview_narrowing);
    }
  }
  return render_previews(maker, rough, stop);
}

}  // namespace hopscope
