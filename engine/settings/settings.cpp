#include "engine/settings/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

constexpr std::array<SettingOption, 20> options{{
    {"window", "NAME",
     "rectangular, bartlett, hann (default), hamming, blackman, blackman-harris, nuttall, flattop, "
     "welch, parzen, kaiser:BETA, gaussian:ALPHA, tukey:FRACTION or chebyshev:DB"},
    {"symmetric", nullptr, "Use NumPy's symmetric window instead of the periodic one"},
    {"size", "LENGTH", "Window length: 8 to 1048576 samples, or a time such as 25ms (default 2048)"},
    {"hop", "LENGTH", "Samples between frames, a time such as 10ms, or auto (default)"},
    {"overlap", "PERCENT", "The hop as an overlap, such as 75%"},
    {"fft-size", "SAMPLES", "Zero-pad to this length, or to a multiple of the size such as 4x"},
    {"no-center", nullptr, "Start frame k at sample k*hop, and use only whole frames"},
    {"method", "NAME", "stft (default), reassigned, multitaper[:NW] or multires"},
    {"channel", "CHANNEL", "A number from 1, mix, side or all"},
    {"time", "A:B", "Time range in seconds; either end may be empty"},
    {"freq", "LO:HI", "Frequency range in Hz; either end may be empty"},
    {"scale", "NAME", "linear (default), log, mel, bark or erb"},
    {"pool", "NAME", "How frames share a pixel: max (default) or mean"},
    {"unit", "NAME", "dbfs (default) or psd"},
    {"db", "MIN:MAX", "Colour range in dB, or auto (default)"},
    {"colormap", "NAME", "magma (default), inferno, viridis, cividis, turbo, gray or gray_r"},
    {"subtract-background", nullptr, "Show dB above each frequency's median level"},
    {"notes", nullptr, "Label the frequency axis with note names"},
    {"a4", "HZ", "Pitch of the note A4 (default 440)"},
    {"clock", nullptr, "Label the time axis with the time of day, where the file gives it"},
}};

std::int64_t parse_length(std::string_view text, const char* what, double rate_hz, std::int64_t low,
                          std::int64_t high) {
  const bool in_ms = text.ends_with("ms");
  if (!text.ends_with('s')) return parse_integer(text, what, low, high);
  const auto time = to_number(text.substr(0, text.size() - (in_ms ? 2 : 1)));
  if (!time || *time <= 0)
    throw UsageError(fmt::format("{} needs samples or a time such as 25ms, not '{}'.", what, text));
  if (rate_hz == 0) return low;  // Only the spelling can be checked yet.
  const double samples = std::round(*time * rate_hz / (in_ms ? 1000 : 1));
  if (samples < static_cast<double>(low) || samples > static_cast<double>(high)) {
    throw UsageError(fmt::format("{} {} is {:g} samples at {:g} Hz; it must be from {} to {}.", what, text, samples,
                                 rate_hz, low, high));
  }
  return static_cast<std::int64_t>(samples);
}

/// "A:B". An empty end leaves its variable as it is.
void parse_interval(std::string_view text, const char* what, double lowest, double highest, double& low, double& high) {
  const auto ends = split(text, ':');
  if (ends.size() != 2)
    throw UsageError(fmt::format("{} needs two numbers with a colon between them, not '{}'.", what, text));
  if (!ends[0].empty()) low = parse_number(ends[0], what, lowest, highest);
  if (!ends[1].empty()) high = parse_number(ends[1], what, lowest, highest);
  const double finest = std::max(1e-9, 1e-12 * std::abs(high));
  if (!ends[1].empty() && high - low < finest)
    throw UsageError(fmt::format("{} must run from low to high, not '{}'.", what, text));
}

class Reader {
 public:
  explicit Reader(const SettingWords& words) : words_(words) {}
  const std::string* operator[](const char* name) const { return words_.contains(name) ? &words_.at(name) : nullptr; }
  bool flag(const char* name) const { return words_.contains(name) && words_.at(name) == "true"; }
  template <class Enum>
  void choice(const char* name, Enum& value) const {
    if (const auto* text = (*this)[name]) value = parse_enum<Enum>(*text, fmt::format("--{}", name));
  }

 private:
  const SettingWords& words_;
};

void read_method(std::string_view text, Analysis& analysis) {
  const auto colon = text.find(':');
  analysis.method = parse_enum<Method>(text.substr(0, colon), "--method");
  if (colon == std::string_view::npos) return;
  if (analysis.method != Method::multitaper)
    throw UsageError(fmt::format("--method {} takes no parameter.", name_of(analysis.method)));
  analysis.nw = parse_number(text.substr(colon + 1), "--method multitaper", Analysis::min_nw, Analysis::max_nw);
}

Analysis read_analysis(const Reader& words, double rate_hz) {
  Analysis analysis;
  if (const auto* text = words["window"]) analysis.window = parse_window(*text);
  analysis.window.symmetric = words.flag("symmetric");
  analysis.centered = !words.flag("no-center");
  if (const auto* text = words["size"]) {
    analysis.size = static_cast<int>(parse_length(*text, "--size", rate_hz, limits::min_size, limits::max_size));
  }
  if (words["hop"] != nullptr && words["overlap"] != nullptr)
    throw UsageError("--hop and --overlap cannot both be given.");
  if (const auto* text = words["hop"]; text != nullptr && *text != "auto") {
    analysis.hop = parse_length(*text, "--hop", rate_hz, 1, limits::max_hop);
  }
  if (const auto* text = words["overlap"]) {
    const auto number = to_number(std::string_view(*text).substr(0, text->size() - (text->ends_with('%') ? 1 : 0)));
    if (!number || *number < -1e4 || *number >= 100 || (!text->ends_with('%') && *number > 0 && *number < 1)) {
      throw UsageError(fmt::format("--overlap needs a percentage below 100, such as 75%, not '{}'.", *text));
    }
    analysis.hop = std::max<std::int64_t>(1, std::llround(analysis.size * (1 - *number / 100)));
  }
  if (const auto* text = words["fft-size"]) {
    const auto padded = text->ends_with('x')
                            ? analysis.size * parse_integer(text->substr(0, text->size() - 1), "--fft-size", 1, 64)
                            : parse_integer(*text, "--fft-size", limits::min_size, limits::max_fft_size);
    analysis.padded_size = padded == analysis.size ? 0 : static_cast<int>(padded);
  }
  if (const auto* text = words["method"]) read_method(*text, analysis);
  words.choice("pool", analysis.pool);
  words.choice("unit", analysis.unit);
  return analysis;
}

Appearance read_appearance(const Reader& words) {
  Appearance appearance;
  words.choice("colormap", appearance.colormap);
  if (const auto* text = words["db"]; text != nullptr && *text != "auto") {
    if (text->starts_with(':') || text->ends_with(':'))
      throw UsageError("--db needs both ends, such as -90:0, or auto.");
    appearance.db = DbRange{};
    parse_interval(*text, "--db", -400, 400, appearance.db->low, appearance.db->high);
  }
  appearance.subtract_background = words.flag("subtract-background");
  appearance.note_axis = words.flag("notes");
  appearance.clock_axis = words.flag("clock");
  if (const auto* text = words["a4"]) appearance.a4_hz = parse_number(*text, "--a4", 200, 900);
  return appearance;
}

Settings read_settings(const Reader& words, double rate_hz, double duration_s) {
  Settings settings{read_analysis(words, rate_hz), {{0, duration_s, 0, rate_hz / 2}}, read_appearance(words), {}};
  auto& view = settings.view;
  if (const auto* text = words["time"]) parse_interval(*text, "--time", 0, 1e9, view.start_s, view.end_s);
  if (const auto* text = words["freq"]) parse_interval(*text, "--freq", 0, 1e9, view.low_hz, view.high_hz);
  words.choice("scale", view.scale);
  if (const auto* text = words["channel"]) settings.channel = parse_channel(*text);
  return settings;
}

}  // namespace

std::vector<Channel> Settings::lanes(int channels) const {
  const Channel chosen = channel.value_or(Channel{channels <= 2 ? Channel::all : 0});
  if (chosen.index != Channel::all) return {chosen};
  std::vector<Channel> all(channels);
  for (int index = 0; index < channels; ++index) all[index].index = index;
  return all;
}

std::span<const SettingOption> setting_options() { return options; }

SettingWords merged(SettingWords under, const SettingWords& over) {
  if (over.contains("hop") || over.contains("overlap")) {
    under.erase("hop");
    under.erase("overlap");
  }
  for (const auto& [name, value] : over) under[name] = value;
  return under;
}

Settings resolve(const SettingWords& words, double rate_hz, double duration_s) {
  Settings settings = read_settings(Reader(words), rate_hz, duration_s);
  validate(settings.analysis);
  if (settings.view.start_s >= duration_s && settings.view.start_s > 0) {
    throw UsageError(fmt::format("--time starts at {:g} s, outside the signal, which lasts {:g} s.",
                                 settings.view.start_s, duration_s));
  }
  if (settings.view.low_hz >= rate_hz / 2) {
    throw UsageError(fmt::format("--freq starts at {:g} Hz, outside the signal, which ends at {:g} Hz.",
                                 settings.view.low_hz, rate_hz / 2));
  }
  return settings;
}

void check_words(const SettingWords& words) {
  const Analysis analysis = read_settings(Reader(words), 0, 0).analysis;
  if (!words.contains("size") || !words.at("size").ends_with('s')) validate(analysis);
}

SettingWords to_words(const Settings& settings, double rate_hz, double duration_s) {
  SettingWords words;
  const auto put = [&](const char* name, bool differs, const auto& value) {
    if (differs) words[name] = fmt::format("{}", value);
  };
  const auto& [analysis, view, appearance, channel] = settings;
  put("window", analysis.window.type != Window().type, to_string(analysis.window));
  put("symmetric", analysis.window.symmetric, true);
  put("size", true, analysis.size);
  put("hop", analysis.hop != Analysis::auto_hop, analysis.hop);
  put("fft-size", analysis.fft_size() != analysis.size, analysis.fft_size());
  put("no-center", !analysis.centered, true);
  put("method", analysis.method != Method::stft, method_text(analysis));
  put("pool", analysis.pool != Pool::max, name_of(analysis.pool));
  put("unit", analysis.unit != Unit::dbfs, name_of(analysis.unit));
  put("channel", channel.has_value(), to_string(channel.value_or(Channel{})));
  put("time", view.start_s != 0 || view.end_s != duration_s, fmt::format("{}:{}", view.start_s, view.end_s));
  put("freq", view.low_hz != 0 || view.high_hz != rate_hz / 2, fmt::format("{}:{}", view.low_hz, view.high_hz));
  put("scale", view.scale != Scale::linear, name_of(view.scale));
  put("colormap", appearance.colormap != Colormap::magma, name_of(appearance.colormap));
  const DbRange db = appearance.db.value_or(DbRange{});
  put("db", appearance.db.has_value(), fmt::format("{}:{}", db.low, db.high));
  put("subtract-background", appearance.subtract_background, true);
  put("notes", appearance.note_axis, true);
  put("clock", appearance.clock_axis, true);
  put("a4", appearance.a4_hz != Appearance().a4_hz, appearance.a4_hz);
  return words;
}

std::vector<std::string> to_arguments(const SettingWords& words) {
  std::vector<std::string> arguments;
  for (const auto& option : options) {
    if (!words.contains(option.name)) continue;
    arguments.push_back(fmt::format("--{}", option.name));
    if (option.value_name != nullptr) arguments.push_back(words.at(option.name));
  }
  return arguments;
}

}  // namespace hopscope
