#pragma once

#include <array>

#include "app/core/caller.hpp"
#include "app/core/command_line.hpp"
#include "engine/api/settings.hpp"
#include "engine/audio/input.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/label_list.hpp"
#include "engine/scan/engine.hpp"
#include "engine/settings/presets.hpp"
#include "engine/settings/sweep.hpp"

/// Options that several commands share: a function to declare each set, and one to read it.
namespace hopscope {

constexpr std::array gap_choices{"keep", "close"};

void add_signal_options(CommandLine& line);
/// The signal options, those for headerless files, and those that override what a file says.
void add_input_options(CommandLine& line);
/// The operands as files, or the generated signal.
std::vector<InputSpec> read_inputs(const CommandLine& line);
/// The operands as one timeline, with or without --timeline.
InputSpec read_timeline(const CommandLine& line);
/// Throws UsageError unless there is exactly one.
InputSpec read_one_input(const CommandLine& line);

/// --from and --to.
void add_clock_options(CommandLine& line);
void add_backend_option(CommandLine& line);
/// The settings, --preset, --backend and --timing.
void add_setting_options(CommandLine& line);
/// Checks what it can without a recording.
SettingsChoice read_settings(const CommandLine& line);
/// Puts --from and --to, which only the input can place, into the choice as a time range. Throws UsageError.
SettingsChoice with_clock_range(SettingsChoice choice, const CommandLine& line, const Input& input);
/// The settings for one input, with those two and `--size auto` worked out.
Settings settings_for(const SettingsChoice& choice, const CommandLine& line, const Input& input, const api::Call& call);
/// Throws UsageError for options that would change the levels that this command writes.
void refuse_picture_options(const CommandLine& line, const char* command);
BackendChoice read_backend(const CommandLine& line);

void add_sweep_option(CommandLine& line);
std::vector<SweepAxis> read_sweep(const CommandLine& line);

void add_minus_option(CommandLine& line);
/// A headerless input's format holds for it too.
std::optional<InputSpec> read_minus(const CommandLine& line);

void add_label_options(CommandLine& line, const std::string& help);
/// Without the rejected hits, unless --rejected asks for them or they are a detector's rows.
LabelSet wanted_labels(const CommandLine& line, LabelSet set, KeptCells kept = KeptCells::all);
/// Those that say how to read a table.
void add_column_options(CommandLine& line);
LabelReading read_column_options(const CommandLine& line, KeptCells kept = KeptCells::all);
/// With the rejected ones. What is wrong with them is reported.
LabelSnapshot read_saved_labels(const CommandLine& line, const Input& input);
/// The labels of --labels that belong to this input; null without the option.
LabelSnapshot read_label_option(const CommandLine& line, const Input& input, KeptCells kept = KeptCells::all);

}  // namespace hopscope
