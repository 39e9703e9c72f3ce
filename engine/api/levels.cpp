#include "engine/api/levels.hpp"

namespace hopscope::api {

Levels measure_levels(const LevelsRequest& request, const Call& call) {
  Levels levels;
  const auto keep = [&](const IntervalLevels& interval) { levels.intervals.push_back(interval); };
  const Backends backends = call.backends(request.estimate_ms(*call.engine.cpu()));
  levels.overall = scan_levels(backends, request, keep, call.stop, call.progress);
  return levels;
}

void write_levels(const Input& input, const LevelsRequest& request, const std::function<void(std::string_view)>& write,
                  const Call& call) {
  const Backends backends = call.backends(request.estimate_ms(*call.engine.cpu()));
  write_level_rows(backends, input, request, write, call.stop, call.progress);
}

}  // namespace hopscope::api
