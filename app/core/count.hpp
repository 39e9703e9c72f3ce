#pragma once

#include "app/core/command_line.hpp"
#include "engine/survey/call_counts.hpp"

namespace hopscope {

/// What makes figures of counts, which only a program with Qt can.
struct CountPlotter {
  std::function<void(CommandLine& line)> add_options;
  std::function<void(const CommandLine& line, const CallCounts& counts, CountPeriod period)> write;
};

/// Without a plotter it writes only tables.
int run_count(const Words& words, Caller& caller, const std::optional<CountPlotter>& plotter);

}  // namespace hopscope
