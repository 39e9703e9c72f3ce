#include "engine/session/live_renderer.hpp"

#include "engine/base/errors.hpp"

namespace hopscope {
namespace {

/// Work shorter than this is finished even if a newer request is waiting.
constexpr double quick_ms = 45;
constexpr double preview_ms = 20;

}  // namespace

std::uint64_t LiveRenderer::request(std::vector<PictureRequest> requests, Delivery delivery) {
  worker_.submit([this, job = Job{++serial_, std::move(requests), delivery}](const std::stop_token& stop) {
    try {
      engine_.run([&](const std::shared_ptr<Backend>& backend) { serve(job, backend, stop); });
    } catch (const Cancelled&) {
      return;
    } catch (const std::bad_alloc&) {
      listener_.on_result({job.serial, {}, "There is not enough memory for these settings."});
    } catch (const std::exception& error) {
      listener_.on_result({job.serial, {}, error.what()});
    }
  });
  return serial_;
}

void LiveRenderer::serve(const Job& job, const std::shared_ptr<Backend>& backend, const std::stop_token& stop) {
  const auto count = job.requests.size();
  if (renderers_.size() != count) renderers_.assign(count, Renderer(static_cast<int>(count)));
  double estimate_ms = 0;
  for (std::size_t i = 0; i < count; ++i) estimate_ms += renderers_[i].estimate_ms(backend, job.requests[i]);
  const bool slow = estimate_ms > quick_ms;
  if (slow) preview(job, backend);

  Result result{job.serial};
  for (std::size_t i = 0; i < count; ++i) {
    const auto report = [&](double fraction) {
      if (slow) listener_.on_progress(job.serial, (static_cast<double>(i) + fraction) / static_cast<double>(count));
    };
    const Picture picture = renderers_[i].render(backend, job.requests[i], slow ? stop : closing_.get_token(), report);
    result.pictures.push_back(job.delivery == Delivery::on_host ? picture.on_host() : picture);
  }
  listener_.on_result(std::move(result));
}

void LiveRenderer::preview(const Job& job, const std::shared_ptr<Backend>& backend) {
  Result result{job.serial, {}, "", true};
  for (PictureRequest request : job.requests) {
    request.analysis.hop = request.hop();  // Fewer pixels must not change an automatic hop.
    request.preview = true;
    Renderer renderer(8);
    const double excess =
        renderer.estimate_ms(backend, request) * static_cast<double>(job.requests.size()) / preview_ms;
    request.width = std::max(std::min(request.width, 8), static_cast<int>(request.width / std::max(1.0, excess)));
    const Picture picture = renderer.render(backend, request, closing_.get_token());
    result.pictures.push_back(job.delivery == Delivery::on_host ? picture.on_host() : picture);
  }
  listener_.on_result(std::move(result));
}

}  // namespace hopscope
