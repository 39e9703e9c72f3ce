#include "engine/settings/option_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/settings/option_values.hpp"
#include "engine/tracks/settings/track_options.hpp"

namespace hopscope {
namespace {
using Text = std::optional<std::string>;

template <class Value>
Text text_if(bool differs_from_default, const Value& value) {
  return differs_from_default ? Text(fmt::format("{}", value)) : std::nullopt;
}

// The next two complete an option from `field`, which takes settings, const or not, and returns the member to use.

/// A flag that gives a bool this value.
template <class Field>
SettingOption flag(SettingOption option, Field field, bool value_if_given = true) {
  option.read = [=](std::string_view text, const SignalExtent&, Settings& settings) {
    if (text == "true") field(settings) = value_if_given;
  };
  option.write = [=](const Settings& settings, const SignalExtent&) {
    return text_if(field(settings) == value_if_given, "true");
  };
  return option;
}

/// One of an enum's names.
template <class Field>
SettingOption choice(SettingOption option, Field field) {
  const Settings defaults;
  const auto usual = field(defaults);
  using Enum = std::remove_const_t<decltype(usual)>;
  option.value_name = "NAME";
  option.choices = EnumNames<Enum>::names;
  option.read = [field, name = option.name](std::string_view text, const SignalExtent&, Settings& settings) {
    field(settings) = parse_enum<Enum>(text, Setting{name});
  };
  option.write = [field, usual](const Settings& settings, const SignalExtent&) {
    return text_if(field(settings) != usual, name_of(field(settings)));
  };
  return option;
}

SettingOption window_option() {
  return {.name = "window",
          .value_name = "NAME",
          .help =
              "rectangular, bartlett, hann (default), hamming, blackman, blackman-harris, nuttall, flattop, "
              "welch, parzen, kaiser:BETA, gaussian:ALPHA, tukey:FRACTION or chebyshev:DB",
          .title = "Window",
          .tip = "The taper: a narrow main lobe against low side lobes (W, Shift+W)",
          .choices = EnumNames<WindowType>::names,
          .read = [](std::string_view text, const SignalExtent&,
                     Settings& settings) { settings.analysis.window = parse_window(text); },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                return text_if(settings.analysis.window.type != Window().type, to_string(settings.analysis.window));
              }};
}

SettingOption size_option() {
  return {.name = "size",
          .value_name = "LENGTH",
          .help = "Window length: 8 to 1048576 samples, a time such as 25ms, or auto for the sharpest (default 2048)",
          .title = "Size",
          .tip = "Window length in samples; any number will do",
          .read =
              [](std::string_view text, const SignalExtent& signal, Settings& settings) {
                settings.awaits_best_size = text == "auto";
                if (settings.awaits_best_size) return;
                settings.analysis.size = static_cast<int>(
                    parse_length(text, Setting{"size"}, signal.axis.rate_hz, limits::min_size, limits::max_size));
              },
          // Always written, so that a recorded command says what it used.
          .write = [](const Settings& settings, const SignalExtent&) { return text_if(true, settings.analysis.size); }};
}

SettingOption hop_option() {
  return {.name = "hop",
          .value_name = "LENGTH",
          .help = "Samples between frames, a time such as 10ms, or auto (default)",
          .title = "Hop",
          .tip = "Samples from one frame to the next. Typed here, it stays when the size changes",
          .read =
              [](std::string_view text, const SignalExtent& signal, Settings& settings) {
                if (text == "auto") return;
                settings.analysis.hop = parse_length(text, Setting{"hop"}, signal.axis.rate_hz, 1, limits::max_hop);
              },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                return text_if(settings.analysis.hop != Analysis::auto_hop, settings.analysis.hop);
              }};
}

SettingOption overlap_option() {
  return {
      .name = "overlap",
      .value_name = "PERCENT",
      .help = "The hop as an overlap, such as 75%",
      .title = "Overlap",
      .tip = "Set here or by the slider, the overlap stays when the size changes",
      .read = [](std::string_view text, const SignalExtent&,
                 Settings& settings) { settings.analysis.hop = parse_overlap_as_hop(text, settings.analysis.size); },
      .write = [](const Settings&, const SignalExtent&) { return Text(); }};  // The hop says it.
}

SettingOption fft_size_option() {
  return {.name = "fft-size",
          .value_name = "SAMPLES",
          .help = "Zero-pad to this length, or to a multiple of the size such as 4x",
          .title = "Padding",
          .tip = "Zero padding draws the spectrum more finely, but resolves no more",
          .read =
              [](std::string_view text, const SignalExtent&, Settings& settings) {
                Analysis& analysis = settings.analysis;
                const int fft_size = parse_fft_size(text, analysis.size);
                if (settings.awaits_best_size)
                  analysis.size = std::min(analysis.size, static_cast<int>(std::bit_floor<unsigned>(fft_size)));
                analysis.padded_size = fft_size == analysis.size ? 0 : fft_size;
              },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                return text_if(settings.analysis.fft_size() != settings.analysis.size, settings.analysis.fft_size());
              }};
}

SettingOption method_option() {
  return {.name = "method",
          .value_name = "NAME",
          .help = "stft (default), reassigned, multitaper[:NW], multires or adaptive",
          .title = "Method",
          .choices = EnumNames<Method>::names,
          .read = [](std::string_view text, const SignalExtent&,
                     Settings& settings) { parse_method(text, settings.analysis); },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                return text_if(settings.analysis.method != Analysis().method, method_text(settings.analysis));
              }};
}

SettingOption channel_option() {
  static constexpr std::array usual_choices{"1", "2", "mix", "side", "all"};
  return {.name = "channel",
          .value_name = "CHANNEL",
          .help = "A number from 1, a column's name, mix, side or all",
          .title = "Channel",
          .tip = "One channel, all of them stacked, their mean, or half the difference",
          .choices = usual_choices,
          .read = [](std::string_view text, const SignalExtent&,
                     Settings& settings) { settings.channel = ChannelChoice::parse(text); },
          .write = [](const Settings& settings, const SignalExtent&) { return settings.channel.text(); }};
}

SettingOption time_option() {
  static constexpr double latest_s = 1e9;
  return {.name = "time",
          .value_name = "A:B",
          .help = "Time range in seconds, or such as 250ms:2min; either end may be empty",
          .title = "Time range",
          .read =
              [](std::string_view text, const SignalExtent&, Settings& settings) {
                parse_interval(text, Quantity::time, Setting{"time"}, 0, latest_s, settings.view.start_s,
                               settings.view.end_s);
              },
          .write =
              [](const Settings& settings, const SignalExtent& signal) {
                const Viewport& view = settings.view;
                return text_if(view.start_s != 0 || view.end_s != signal.duration_s,
                               fmt::format("{}:{}", view.start_s, view.end_s));
              }};
}

SettingOption frequency_option() {
  return {.name = "freq",
          .value_name = "LO:HI",
          .help = "Frequency range in Hz, or such as 1k:8kHz or 433.8M:434M; either end may be empty",
          .title = "Frequency range",
          .read =
              [](std::string_view text, const SignalExtent& signal, Settings& settings) {
                const double lowest_hz = signal.axis.is_complex ? -limits::max_frequency_hz : signal.axis.lowest_hz;
                parse_interval(text, Quantity::frequency, Setting{"freq"}, lowest_hz, limits::max_frequency_hz,
                               settings.view.low_hz, settings.view.high_hz);
              },
          .write =
              [](const Settings& settings, const SignalExtent& signal) {
                const Viewport& view = settings.view;
                return text_if(view.low_hz != signal.axis.lowest_hz || view.high_hz != signal.axis.highest_hz,
                               fmt::format("{}:{}", view.low_hz, view.high_hz));
              }};
}

SettingOption db_option() {
  return {.name = "db",
          .value_name = "MIN:MAX",
          .help = "Colour range in dB, auto (default), or auto:SPAN to end that far below the top",
          .title = "Range",
          .read =
              [](std::string_view text, const SignalExtent&, Settings& settings) {
                constexpr std::string_view automatic = "auto:";
                if (text.starts_with(automatic)) {
                  settings.appearance.auto_span_db = parse_number(text.substr(automatic.size()), Setting{"db"}, 1, 400);
                } else {
                  settings.appearance.db = parse_db_range(text);
                }
              },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                const auto& range = settings.appearance.db;
                if (range) return Text(fmt::format("{}:{}", range->low, range->high));
                const auto& span_db = settings.appearance.auto_span_db;
                return span_db ? Text(fmt::format("auto:{}", *span_db)) : std::nullopt;
              }};
}

SettingOption interpolation_option() {
  return {.name = "interpolate",
          .value_name = "NAME",
          .help = "Between bins: smooth (default with axes) or none (default for --raw and .npy)",
          .title = "Smooth between bins",
          .tip = "Follow the continuous spectrum. Without this, each bin is a block (I)",
          .choices = EnumNames<Interpolation>::names,
          .read =
              [](std::string_view text, const SignalExtent&, Settings& settings) {
                settings.appearance.interpolation = parse_enum<Interpolation>(text, Setting{"interpolate"});
              },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                const auto& interpolation = settings.appearance.interpolation;
                return interpolation ? Text(name_of(*interpolation)) : std::nullopt;
              }};
}

SettingOption tilt_option() {
  return {.name = "tilt",
          .value_name = "DB",
          .help = "Raise the picture by this much for each octave above 1 kHz (default 0)",
          .title = "Tilt",
          .tip = "Raises the picture for each octave above 1 kHz, and lowers it below. Measurements stay absolute",
          .read =
              [](std::string_view text, const SignalExtent&, Settings& settings) {
                settings.appearance.tilt_db = parse_quantity(text, Quantity::level, Setting{"tilt"},
                                                             -Appearance::max_tilt_db, Appearance::max_tilt_db);
              },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                return text_if(settings.appearance.tilt_db != 0, settings.appearance.tilt_db);
              }};
}

SettingOption a4_option() {
  return {.name = "a4",
          .value_name = "HZ",
          .help = "Pitch of the note A4 (default 440)",
          .title = "Pitch of A4",
          .read =
              [](std::string_view text, const SignalExtent&, Settings& settings) {
                settings.appearance.a4_hz = parse_quantity(text, Quantity::frequency, Setting{"a4"},
                                                           Appearance::min_a4_hz, Appearance::max_a4_hz);
              },
          .write =
              [](const Settings& settings, const SignalExtent&) {
                return text_if(settings.appearance.a4_hz != Appearance().a4_hz, settings.appearance.a4_hz);
              }};
}

/// In the order of --help, and of reading.
std::vector<SettingOption> make_table() {
  std::vector<SettingOption> table{
      window_option(),
      flag(
          {.name = "symmetric",
           .help = "Use NumPy's symmetric window instead of the periodic one",
           .title = "Symmetric"},
          [](auto& settings) -> auto& { return settings.analysis.window.symmetric; }),
      size_option(),
      hop_option(),
      overlap_option(),
      fft_size_option(),
      flag(
          {.name = "no-center",
           .help = "Start frame k at sample k*hop, and use only whole frames",
           .title = "Uncentred frames"},
          [](auto& settings) -> auto& { return settings.analysis.centered; }, false),
      method_option(),
      channel_option(),
      time_option(),
      frequency_option(),
      choice(
          {.name = "scale",
           .help = "linear (default), log, mel, bark or erb",
           .title = "Scale",
           .tip = "How frequency is spread along the axis"},
          [](auto& settings) -> auto& { return settings.view.scale; }),
      choice(
          {.name = "pool",
           .help = "How frames share a pixel: max (default) or mean",
           .title = "Zoomed out, show",
           .tip = "Where frames share a pixel, peaks keep every short event, and the average shows steady levels"},
          [](auto& settings) -> auto& { return settings.analysis.pool; }),
      choice(
          {.name = "unit",
           .help = "dbfs (default) or psd",
           .title = "Unit",
           .tip = "dBFS gives tones their true level; PSD gives noise its density"},
          [](auto& settings) -> auto& { return settings.analysis.unit; }),
      interpolation_option(),
      tilt_option(),
      db_option(),
      choice(
          {.name = "colormap",
           .help = "magma (default), inferno, viridis, cividis, turbo, gray or gray_r",
           .title = "Colour map",
           .tip = "The colours from quiet to loud"},
          [](auto& settings) -> auto& { return settings.appearance.colormap; }),
      choice(
          {.name = "color-by",
           .help = "What hue shows: level (default), phase, frequency, balance, phase-difference, coherence or indices",
           .title = "Colour by",
           .tip = "Balance, phase difference and coherence compare two channels. Indices show where animals call in "
                  "hours or months of sound"},
          [](auto& settings) -> auto& { return settings.appearance.hue; }),
      flag(
          {.name = "subtract-background",
           .help = "Show dB above each frequency's median level",
           .title = "Subtract background",
           .tip = "Show dB above each frequency's median in view. Measurements stay absolute"},
          [](auto& settings) -> auto& { return settings.appearance.subtract_background; }),
      flag(
          {.name = "notes", .help = "Label the frequency axis with note names", .title = "Note names"},
          [](auto& settings) -> auto& { return settings.appearance.note_axis; }),
      a4_option(),
      flag(
          {.name = "clock",
           .help = "Label the time axis with the time of day, where the file gives it",
           .title = "Clock time"},
          [](auto& settings) -> auto& { return settings.appearance.clock_axis; }),
  };
  std::ranges::move(track_options(), std::back_inserter(table));
  return table;
}

}  // namespace

std::span<const SettingOption> setting_options() {
  static const std::vector<SettingOption> table = make_table();
  return table;
}

const SettingOption* find_option(std::string_view name) {
  const auto options = setting_options();
  const auto found = std::ranges::find_if(options, [&](const SettingOption& option) { return option.name == name; });
  return found == options.end() ? nullptr : &*found;
}

}  // namespace hopscope
