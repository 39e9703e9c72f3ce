#pragma once

#include "engine/base/frequency_axis.hpp"
#include "engine/base/limits.hpp"
#include "engine/settings/settings.hpp"

namespace hopscope {

/// What an option's text is measured against. The rate is 0 while no recording is open and only spelling can be
/// checked.
struct SignalExtent {
  FrequencyAxis axis = {.lowest_hz = -limits::max_frequency_hz};
  double duration_s = 0;
};

/// All that is known of one option. The command line, its help and completion, presets, the side panel and the
/// window's messages are all made from these.
struct SettingOption {
  const char* name;                  ///< Without the dashes.
  const char* value_name = nullptr;  ///< In --help. Null for a flag.
  std::string help;
  const char* title;                          ///< What the window calls it.
  const char* tip = "";                       ///< For its control in the window.
  std::span<const char* const> choices = {};  ///< The words that it takes, if there is a list of them.

  /// Sets its part of the settings. Throws UsageError. It may rely on the options before it in the table.
  std::function<void(std::string_view text, const SignalExtent& signal, Settings& settings)> read;
  /// The text that `read` would take to get here; nothing where the default holds.
  std::function<std::optional<std::string>(const Settings& settings, const SignalExtent& signal)> write;
};

std::span<const SettingOption> setting_options();
/// Null where no option has this name.
const SettingOption* find_option(std::string_view name);

}  // namespace hopscope
