#pragma once

#include "engine/api/call.hpp"
#include "engine/levels/level_report.hpp"
#include "engine/levels/levels_table.hpp"

namespace hopscope::api {

/// For a request from `for_plot`.
LevelReport plot_levels(const LevelsRequest& request, LevelPlotKind kind, const Call& call);

/// Rows to follow `levels_header`, in pieces and in bounded memory.
void write_levels(const Input& input, LevelsRequest request, const std::function<void(std::string_view rows)>& write,
                  const Call& call);

}  // namespace hopscope::api
