#pragma once

#include "app/core/command_line.hpp"
#include "engine/api/call.hpp"
#include "engine/settings/presets.hpp"
#include "ui/figure/figure_command.hpp"

/// What `render` and `figure` have in common.
namespace hopscope {

/// The page's options, and those for the colour bar and the margins.
void add_figure_options(CommandLine& line);
/// Without panels.
FigureCommand read_figure(const CommandLine& line, FigureFormat format);

/// The waveform, labels and a file to subtract.
void add_panel_options(CommandLine& line);
/// Each of its options asks for it. Throws UsageError.
std::optional<WaveformLook> read_waveform(const CommandLine& line);
/// All but the sweep and the file to subtract, which many panels may share.
PanelCommand read_panel(const CommandLine& line, const SettingsChoice& choice,
                        const std::shared_ptr<const Input>& input, const api::Call& call);

/// With --align, it is first matched to the panel's input. Throws UsageError where the two have nothing in common.
void set_minus(PanelCommand& panel, std::shared_ptr<const Input> minus, const CommandLine& line, const api::Call& call);

}  // namespace hopscope
