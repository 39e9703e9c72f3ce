#pragma once

#include "engine/api/call.hpp"
#include "engine/settings/presets.hpp"
#include "engine/sharpness/sharpness.hpp"

namespace hopscope::api {

/// How sharp a box's picture is at each size, and which is the best.
SharpnessCurve judge_sizes(const Signal& signal, const Window& window, const Box& box, const Call& call);

/// The settings for one recording, with a size of `auto` worked out.
Settings settings_for(const SettingsChoice& choice, const std::shared_ptr<const Recording>& recording,
                      const Call& call);

/// The one channel that the settings choose. Throws UsageError where that is all of several.
Signal chosen_signal(const std::shared_ptr<const Recording>& recording, const Settings& settings);

/// Throws UsageError, naming the use, where the settings ask for another method.
void require_plain_stft(const Settings& settings, std::string_view use);

}  // namespace hopscope::api
