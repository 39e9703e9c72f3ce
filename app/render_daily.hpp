#pragma once

#include "app/core/command_line.hpp"
#include "engine/scan/engine.hpp"
#include "ui/figure/figure_command.hpp"

namespace hopscope {

enum class FigureLayoutChoice { line, daily };
template <>
struct EnumNames<FigureLayoutChoice> {
  static constexpr std::array names{"line", "daily"};
};

/// Whether --layout asks for days. Throws UsageError for options that this layout has no place for.
bool wants_daily_layout(const CommandLine& line);
void render_daily(const FigureCommand& command, FigureFormat format, OutputFile& output, const api::Call& call);

}  // namespace hopscope
