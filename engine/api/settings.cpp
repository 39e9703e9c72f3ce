#include "engine/api/settings.hpp"

#include <fmt/format.h>

namespace hopscope::api {

SharpnessCurve judge_sizes(const Signal& signal, const Window& window, const Box& box, const Call& call) {
  return measure_sharpness(call.backends(), signal, window, box, call.stop, call.progress);
}

Settings settings_for(const SettingsChoice& choice, const std::shared_ptr<const Recording>& recording,
                      const Call& call) {
  Settings settings = choice.resolve(*recording);
  if (!settings.awaits_best_size) return settings;
  const Signal signal = Signal::of(recording, settings.channel.stacked(recording->channels()).front());
  return choice.resolve(*recording, judge_sizes(signal, settings.analysis.window, settings.view, call).best_size);
}

Signal chosen_signal(const std::shared_ptr<const Recording>& recording, const Settings& settings) {
  return Signal::of(recording, settings.channel.one(recording->channels()));
}

void require_plain_stft(const Settings& settings, std::string_view use) {
  if (settings.analysis == settings.analysis.plain()) return;
  throw UsageError(
      {fmt::format("'{}' always uses the plain STFT, so it takes no other ", use), Setting{"method"}, "."});
}

}  // namespace hopscope::api
