#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/dsp/analysis.hpp"
#include "engine/dsp/hue.hpp"
#include "engine/dsp/levels.hpp"
#include "engine/dsp/viewport.hpp"
#include "engine/source/recording.hpp"
#include "engine/tracks/settings/track_settings.hpp"

namespace hopscope {

enum class Colormap { magma, inferno, viridis, cividis, turbo, gray, gray_r };
enum class Theme { light, dark };
template <>
struct EnumNames<Colormap> {
  static constexpr std::array names{"magma", "inferno", "viridis", "cividis", "turbo", "gray", "gray_r"};
};
template <>
struct EnumNames<Theme> {
  static constexpr std::array names{"light", "dark"};
};

/// How numbers are shown. No change here alters a measurement.
struct Appearance {
  static constexpr double min_a4_hz = 200;
  static constexpr double max_a4_hz = 900;
  static constexpr double max_tilt_db = 24;

  Colormap colormap = Colormap::magma;
  std::optional<DbRange> db;  ///< Automatic where unset.
  bool subtract_background = false;
  bool note_axis = false;
  bool clock_axis = false;
  double a4_hz = 440;
  std::optional<double> auto_span_db;          ///< An automatic range then ends this far below its top.
  double tilt_db = 0;                          ///< Per octave.
  std::optional<Interpolation> interpolation;  ///< Where unset, smooth with axes and none without.
  TrackLook tracks = {};
  Hue hue = Hue::level;

  bool operator==(const Appearance&) const = default;
};

/// The three value types, and the channel, resolved for one recording.
struct Settings {
  Analysis analysis;
  Viewport view;
  Appearance appearance;
  ChannelChoice channel;
  bool awaits_best_size = false;  ///< The size is a stand-in for `auto`.
};

/// Settings as people write them, by option name without the dashes: {"size", "25ms"}. A flag's value is "true".
/// The command line and presets both use this form, so one function checks them all.
using SettingWords = std::map<std::string, std::string>;

/// `over` wins, and a hop replaces an overlap as an overlap replaces a hop.
SettingWords merged(SettingWords under, const SettingWords& over);

/// Throws UsageError naming the option. Open ends of the view become the recording's; others may lie beyond it.
Settings resolve(const SettingWords& words, const FrequencyAxis& axis, double duration_s);
/// Throws UsageError for what counts in octaves or notes from 0 Hz, if the axis is that of IQ.
void check_look(Scale scale, const Appearance& appearance, const FrequencyAxis& axis);
/// Takes all that away.
void suit_to_iq(Scale& scale, Appearance& appearance);
/// Checks what can be checked before a recording is open.
void check_words(SettingWords words);

/// The words that resolve to these settings again, leaving out the defaults.
SettingWords to_words(const Settings& settings, const FrequencyAxis& axis, double duration_s);
/// {"--size", "512", "--symmetric"}.
std::vector<std::string> to_arguments(const SettingWords& words);

}  // namespace hopscope
