#include "engine/api/levels.hpp"

#include "engine/api/decoding.hpp"

namespace hopscope::api {

namespace {

/// A GPU decodes FLAC, and transforms long runs of frames. The rest is the host's work on either back end.
Backends backends_for(const LevelsRequest& request, const Call& call) {
  return call.backends(request.has_long_runs_of_frames() ? request.estimate_ms(*call.engine.cpu())
                                                         : decoding_ms(request.signal, request.box));
}

}  // namespace

Levels measure_levels(const LevelsRequest& request, const Call& call) {
  Levels levels;
  const auto keep = [&](const IntervalLevels& interval) { levels.intervals.push_back(interval); };
  const Backends backends = backends_for(request, call);
  levels.overall = scan_levels(backends, request, keep, call.stop, call.progress);
  return levels;
}

void write_levels(const Input& input, const LevelsRequest& request, const std::function<void(std::string_view)>& write,
                  const Call& call) {
  const Backends backends = backends_for(request, call);
  write_level_rows(backends, input, request, write, call.stop, call.progress);
}

}  // namespace hopscope::api
