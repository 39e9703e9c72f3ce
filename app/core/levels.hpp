#pragma once

#include "app/core/command_line.hpp"
#include "engine/audio/input.hpp"
#include "engine/levels/level_report.hpp"

namespace hopscope {

/// What makes figures of levels, which only a program with Qt can.
struct LevelPlotter {
  std::function<void(CommandLine& line)> add_options;
  std::function<void(const CommandLine& line, const Input& input, const std::function<LevelReport()>& measure)> write;
};

/// Without a plotter it writes only tables.
int run_levels(const Words& words, Caller& caller, const std::optional<LevelPlotter>& plotter);

}  // namespace hopscope
