#include "ui/sound/pulse.hpp"

#include <pulse/pulseaudio.h>

#include <memory>

#include "engine/base/stopwatch.hpp"

namespace hopscope {

std::optional<PulseSource> PulseSource::ask(const std::string& name) {
  constexpr double patience_ms = 200;
  constexpr int step_us = 5000;
  struct Answer {
    bool has_come = false;
    std::optional<PulseSource> source;
  } answer;

  const std::unique_ptr<pa_mainloop, void (*)(pa_mainloop*)> loop(pa_mainloop_new(), pa_mainloop_free);
  if (!loop) return std::nullopt;
  const auto close = [](pa_context* open) {
    pa_context_disconnect(open);
    pa_context_unref(open);
  };
  const std::unique_ptr<pa_context, decltype(close)> context(
      pa_context_new(pa_mainloop_get_api(loop.get()), "Hopscope"));
  if (!context || pa_context_connect(context.get(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr) < 0) return std::nullopt;

  const Stopwatch stopwatch;
  const auto run_until = [&](const auto& condition) {
    while (!condition()) {
      if (stopwatch.elapsed_ms() > patience_ms || PA_CONTEXT_IS_GOOD(pa_context_get_state(context.get())) == 0)
        return false;
      if (pa_mainloop_prepare(loop.get(), step_us) < 0 || pa_mainloop_poll(loop.get()) < 0) return false;
      pa_mainloop_dispatch(loop.get());
    }
    return true;
  };
  if (!run_until([&] { return pa_context_get_state(context.get()) == PA_CONTEXT_READY; })) return std::nullopt;

  const auto receive = [](pa_context* /*context*/, const pa_source_info* info, int /*is_last*/, void* data) {
    auto& own = *static_cast<Answer*>(data);
    own.has_come = true;
    if (info != nullptr)
      own.source = {info->name, static_cast<int>(info->sample_spec.rate), info->sample_spec.channels};
  };
  const std::unique_ptr<pa_operation, void (*)(pa_operation*)> question(
      pa_context_get_source_info_by_name(context.get(), name.empty() ? "@DEFAULT_SOURCE@" : name.c_str(), receive,
                                         &answer),
      pa_operation_unref);
  if (question) run_until([&] { return answer.has_come; });
  return answer.source;
}

}  // namespace hopscope
