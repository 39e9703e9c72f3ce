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

LevelReport plot_levels(const LevelsRequest& request, LevelPlotKind kind, const Call& call) {
  return report_levels(backends_for(request, call), request, kind, call.stop, call.progress);
}

void write_levels(const Input& input, LevelsRequest request, const std::function<void(std::string_view)>& write,
                  const Call& call) {
  request.wants_overall = false;
  request.wants_meter = true;
  write_level_rows(backends_for(request, call), input, request, write, call.stop, call.progress);
}

}  // namespace hopscope::api
