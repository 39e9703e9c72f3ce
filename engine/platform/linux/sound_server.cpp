#include "engine/platform/sound_server.hpp"

#include <pulse/pulseaudio.h>

#include <functional>

#include "engine/base/stopwatch.hpp"

namespace hopscope {

template <auto Free>
struct Freer {
  void operator()(auto* pointer) const { Free(pointer); }
};

struct ContextCloser {
  void operator()(pa_context* context) const {
    pa_context_disconnect(context);
    pa_context_unref(context);
  }
};

/// A connection to the sound server, which makes progress only within its two `run` functions.
class PulseConnection {
 public:
  PulseConnection() : loop_(pa_mainloop_new()) {
    if (loop_) context_.reset(pa_context_new(pa_mainloop_get_api(loop_.get()), "Hopscope"));
    is_ready_ = context_ && pa_context_connect(context(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr) >= 0 &&
                run_until([this] { return pa_context_get_state(context()) == PA_CONTEXT_READY; });
  }

  bool is_ready() const { return is_ready_; }
  pa_context* context() const { return context_.get(); }

  /// False if the connection breaks, or is over 200 ms old by then.
  bool run_until(const std::function<bool()>& condition) {
    constexpr double patience_ms = 200;
    constexpr int step_us = 5000;
    while (!condition()) {
      if (age_.elapsed_ms() > patience_ms || PA_CONTEXT_IS_GOOD(pa_context_get_state(context())) == 0) return false;
      if (pa_mainloop_prepare(loop_.get(), step_us) < 0 || pa_mainloop_poll(loop_.get()) < 0) return false;
      pa_mainloop_dispatch(loop_.get());
    }
    return true;
  }

  /// Handles what has arrived, without waiting.
  void run_pending() {
    while (pa_mainloop_iterate(loop_.get(), 0, nullptr) > 0) continue;
  }

 private:
  Stopwatch age_;
  std::unique_ptr<pa_mainloop, Freer<pa_mainloop_free>> loop_;
  std::unique_ptr<pa_context, ContextCloser> context_;
  bool is_ready_ = false;
};

std::optional<PulseSource> PulseSource::ask(const std::string& name) {
  struct Answer {
    bool has_come = false;
    std::optional<PulseSource> source;
  } answer;
  PulseConnection connection;
  if (!connection.is_ready()) return std::nullopt;

  const auto receive = [](pa_context* /*context*/, const pa_source_info* info, int /*is_last*/, void* data) {
    auto& own = *static_cast<Answer*>(data);
    own.has_come = true;
    if (info != nullptr)
      own.source = {info->name, static_cast<int>(info->sample_spec.rate), info->sample_spec.channels};
  };
  const std::unique_ptr<pa_operation, Freer<pa_operation_unref>> question(pa_context_get_source_info_by_name(
      connection.context(), name.empty() ? "@DEFAULT_SOURCE@" : name.c_str(), receive, &answer));
  if (question) connection.run_until([&] { return answer.has_come; });
  return answer.source;
}

struct RateHold::Stream {
  PulseConnection connection;
  std::unique_ptr<pa_stream, Freer<pa_stream_unref>> stream;
};

RateHold::RateHold(const std::string& source_name, int rate_hz) : stream_(std::make_unique<Stream>()) {
  auto& [connection, stream] = *stream_;
  if (!connection.is_ready()) return;

  const std::unique_ptr<pa_proplist, Freer<pa_proplist_free>> properties(pa_proplist_new());
  pa_proplist_sets(properties.get(), "node.force-rate", std::to_string(rate_hz).c_str());
  const pa_sample_spec any_format{PA_SAMPLE_U8, 8000, 1};
  stream.reset(
      pa_stream_new_with_proplist(connection.context(), "Sample rate", &any_format, nullptr, properties.get()));
  if (stream && pa_stream_connect_record(stream.get(), source_name.c_str(), nullptr, PA_STREAM_NOFLAGS) >= 0)
    connection.run_until([this] { return pa_stream_get_state(stream_->stream.get()) != PA_STREAM_CREATING; });
}

RateHold::~RateHold() = default;

void RateHold::drain() {
  pa_stream* const stream = stream_->stream.get();
  if (stream == nullptr) return;
  stream_->connection.run_pending();
  const void* data = nullptr;
  for (std::size_t bytes = 0; pa_stream_peek(stream, &data, &bytes) == 0 && bytes > 0;) pa_stream_drop(stream);
}

}  // namespace hopscope
