#pragma once

#include "engine/api/call.hpp"
#include "engine/levels/levels_table.hpp"

namespace hopscope::api {

/// What `scan_levels` passes on and returns.
struct Levels {
  std::vector<IntervalLevels> intervals;
  std::optional<IntervalLevels> overall;
};
Levels measure_levels(const LevelsRequest& request, const Call& call);

/// The same as rows to follow `levels_header`, in pieces and in bounded memory.
void write_levels(const Input& input, const LevelsRequest& request,
                  const std::function<void(std::string_view rows)>& write, const Call& call);

}  // namespace hopscope::api
