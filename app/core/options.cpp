#include "app/core/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/base/quantity.hpp"
#include "engine/document/label_places.hpp"
#include "engine/document/timeline_store.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/labels/verdicts.hpp"
#include "engine/settings/calibration_words.hpp"
#include "engine/settings/notes.hpp"
#include "engine/settings/option_table.hpp"
#include "engine/settings/preferences.hpp"
#include "engine/tables/response_table.hpp"
#include "engine/timeline/clock_range.hpp"

namespace hopscope {
namespace {

/// These quantities and an optional level, between colons.
std::vector<double> parse_tone(const std::string& text, const char* what, const char* form,
                               const std::vector<Quantity>& quantities) {
  const auto parts = split(text, ':');
  const std::size_t count = quantities.size();
  if (parts.size() < count || parts.size() > count + 1)
    throw UsageError(fmt::format("{} needs {}, not '{}'.", what, form, text));
  std::vector<double> values(count + 1);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = parse_quantity(parts[i], quantities[i], what, 0, limits::max_rate_hz);
  if (parts.size() > count) values[count] = parse_quantity(parts[count], Quantity::level, what, -300, 100);
  return values;
}

SynthSpec read_signal(const CommandLine& line) {
  constexpr Quantity hz = Quantity::frequency;
  constexpr Quantity seconds = Quantity::time;
  SynthSpec spec{.may_alias = line.has("alias")};
  for (const auto& text : line.all("sine")) {
    const auto values = parse_tone(text, "--sine", "HZ or HZ:DBFS", {hz});
    spec.sines.push_back({values[0], values[1]});
  }
  for (const char* name : {"chirp", "noise", "clicks", "fm"}) {
    if (line.all(name).size() > 1) throw UsageError(fmt::format("--{} can be given only once.", name));
  }
  if (const auto text = line.get("chirp")) {
    const auto values = parse_tone(*text, "--chirp", "F0:F1 or F0:F1:DBFS", {hz, hz});
    spec.chirp = {values[0], values[1], values[2]};
  }
  for (const auto& text : line.all("burst")) {
    const auto values = parse_tone(text, "--burst", "HZ:START:LENGTH[:DBFS]", {hz, seconds, seconds});
    spec.bursts.push_back({values[0], values[1], values[2], values[3]});
  }
  if (const auto text = line.get("fm")) {
    const auto values = parse_tone(*text, "--fm", "HZ:DEVIATION:RATE[:DBFS]", {hz, hz, hz});
    spec.warble = {values[0], values[1], values[2], values[3]};
  }
  if (const auto text = line.get("click-gap")) {
    if (!line.has("clicks")) throw UsageError("--click-gap needs --clicks.");
    spec.click_gap_s = parse_quantity(*text, seconds, "--click-gap", 0, 1e6);
  }
  if (const auto text = line.get("noise"))
    spec.noise_dbfs = parse_quantity(*text, Quantity::level, "--noise", -300, 100);
  if (const auto text = line.get("clicks"))
    spec.clicks_per_second = parse_number(*text, "--clicks", 0, limits::max_rate_hz);
  if (const auto text = line.get("rate"))
    spec.rate_hz = parse_quantity(*text, Quantity::frequency, "--rate", limits::min_rate_hz, limits::max_rate_hz);
  if (const auto text = line.get("duration"))
    spec.duration_s = parse_quantity(*text, Quantity::time, "--duration", 0, 1e9);
  return spec;
}

}  // namespace

void add_signal_options(CommandLine& line) {
  line.group("Generated input");
  line.option("sine", "HZ[:DBFS]", "Add a sine, at 0 dBFS unless given; repeatable");
  line.option("chirp", "F0:F1[:DBFS]", "Add a linear sweep over the whole duration");
  line.option("burst", "HZ:START:LENGTH[:DBFS]", "Add a sine for a while; repeatable");
  line.option("fm", "HZ:DEVIATION:RATE[:DBFS]", "Add a sine whose frequency swings RATE times a second");
  line.option("noise", "DBFS", "Add white noise with this RMS level");
  line.option("clicks", "PER_SECOND", "Add single full-scale samples");
  line.option("click-gap", "SECONDS", "Follow each click by another");
  line.option("alias", nullptr, "Let frequencies pass half the rate, and fold back");
  line.option("rate", "HZ",
              "Sample rate of a generated signal (default 48000), measured data, IQ, a headerless file or live input");
  line.option("duration", "SECONDS", "Length of a generated signal (default 10)");
}

void add_input_options(CommandLine& line) {
  add_signal_options(line);
  line.group("Headerless input");
  line.option("raw-format", "FORMAT",
              fmt::format("Read bare samples, with --rate: {}", fmt::join(raw_format_names(), ", ")));
  line.option("channels", "COUNT", "Interleaved channels in a headerless file (default 1)");
  line.group("Timelines");
  line.option("timeline", nullptr, "Take the folders and files as one recording, in clock time");
  line.option("pick", "NUMBER", "Which timeline, where they make several; or a part of its name");
  line.option("gaps", "NAME", "Between files: keep (default) or close");
  line.option("cache", "FOLDER", "For summaries (default $XDG_CACHE_HOME/hopscope)");
  line.group("In place of what the file says");
  line.option("start-time", "TIME", "Of the first sample, such as 2024-06-01T05:00:00, with +01:00 for a zone");
  line.option("clock-offset", "SECONDS", "Added to the recorder's clock, such as 3600 or -1.5min");
  line.option("utc-offset", "ZONE", "Of files that state none, such as +02:00");
  line.option("time-expansion", "N", "By how much a bat detector slowed the sound down; 1 for not at all");
  line.option("audio-track", "N",
              "Which of a video's audio tracks, or of a SigMF archive's recordings, from 1 (default 1)");
  line.option("iq", nullptr, "Take two channels as a radio's I and Q");
  line.option("no-iq", nullptr, "Take them as sound");
  line.option("center-freq", "HZ", "What the radio was tuned to, such as 433.92M");
  line.group("Calibration");
  line.option("calibration", "DB",
              "End to end: what is added to 10 log10(mean square). Or a saved one's name, or none");
  line.option("reference", "NAME", "20uPa or 1uPa; by default whichever suits the figure");
  line.option("sensitivity", "DB", "In place of --calibration: re 1 V/Pa in air, and re 1 V/uPa in water");
  line.option("gain", "DB", "With --sensitivity (default 0)");
  line.option("full-scale-volts", "V", "With --sensitivity: the converter's peak (default 1)");
  line.option(
      "response", "FILE",
      "A table of frequency, and the dB by which the recorder is more sensitive there or its whole sensitivity");
}

namespace {

SharedCalibration read_calibration(const CommandLine& line) {
  SettingWords words;
  for (const char* name : calibration_options) {
    if (const auto text = line.get(name)) words[name] = *text;
  }

  const auto name = line.get("calibration");
  if (name && *name != "none" && !to_quantity(*name, Quantity::level)) {
    const auto saved = Preferences::load(Preferences::default_path()).calibrations;
    if (!saved.contains(*name))
      throw UsageError(fmt::format("--calibration needs dB, or the name of a saved calibration, not '{}'.", *name));
    words.erase("calibration");
    words.insert(saved.at(*name).begin(), saved.at(*name).end());
  }
  const auto response = line.get("response");
  if (std::error_code missing;
      response && (std::filesystem::exists(*response, missing) || response->find(':') == std::string::npos))
    read_response(*response).add_to(words);
  return parse_calibration(words);
}

std::vector<InputSpec> read_each_input(const CommandLine& line) {
  const SynthSpec signal = read_signal(line);
  SettingWords override_words;
  for (const char* name : override_options) {
    if (const auto text = line.get(name)) override_words[name] = *text;
  }
  if (line.has("iq") && line.has("no-iq")) throw UsageError("--iq and --no-iq cannot both be given.");
  if (line.has("no-iq")) override_words["iq"] = "false";
  // These take their rate in other ways.
  if (line.has("raw-format") || !signal.empty()) override_words.erase("rate");
  const Overrides overrides = parse_overrides(override_words);
  InputSpec like{.overrides = overrides, .calibration = read_calibration(line)};
  like.takes_noted_calibration = !like.calibration && !line.has("calibration");
  std::optional<PcmFormat>& raw = like.raw;
  if (const auto format = line.get("raw-format")) {
    if (!line.has("rate")) throw UsageError("--raw-format needs --rate too.");
    raw = parse_raw_format(
        *format, signal.rate_hz,
        static_cast<int>(parse_integer(line.get("channels").value_or("1"), "--channels", 1, limits::max_channels)));
  } else if (line.has("channels")) {
    throw UsageError(
        "--channels describes a headerless file and needs --raw-format; to choose a channel, use --channel.");
  }
  if (!signal.empty()) {
    if (raw || !line.operands().empty())
      throw UsageError("Give either a file or a generated signal such as --sine, not both.");
    synthesise(signal);  // Checks its values.
    if (overrides.time_expansion || overrides.audio_track || overrides.is_iq || overrides.center_hz)
      throw UsageError(
          "--time-expansion, --audio-track, --iq and --center-freq are for files, not for a generated signal.");
    like.synth = signal;
    return {like};
  }
  if (line.has("duration"))
    throw UsageError("--duration is for a generated signal such as --sine; for part of a file, use --time.");

  std::vector<InputSpec> inputs;
  for (const auto& path : line.operands()) {
    InputSpec& spec = inputs.emplace_back(like);
    spec.path = path;
    spec.array = line.caller().array_named(path);
    if (spec.array && (raw || overrides.time_expansion || overrides.audio_track))
      throw UsageError(
          "--raw-format, --time-expansion and --audio-track are for files. An array needs only its true --rate.");
  }
  return inputs;
}

}  // namespace

InputSpec read_timeline(const CommandLine& line) {
  const auto inputs = read_each_input(line);
  if (inputs.empty() || !std::ranges::all_of(inputs, &InputSpec::is_file))
    throw UsageError("A timeline needs folders or files.");
  InputSpec spec = inputs.front();
  spec.timeline = {.paths = {line.operands().begin(), line.operands().end()},
                   .pick = line.get("pick").value_or(""),
                   .closes_gaps = parse_choice(line.get("gaps").value_or("keep"), "--gaps", gap_choices) == 1,
                   .cache = line.get("cache").value_or("")};
  return spec;
}

std::vector<InputSpec> read_inputs(const CommandLine& line) {
  if (line.has("timeline")) return {read_timeline(line)};
  for (const char* name : {"pick", "gaps"}) {
    if (line.has(name)) throw UsageError(fmt::format("--{} needs --timeline.", name));
  }
  return read_each_input(line);
}

InputSpec read_one_input(const CommandLine& line) {
  const auto inputs = read_inputs(line);
  if (inputs.empty())
    throw UsageError("The input is missing; give a file, - for standard input, or a signal such as --sine 1000.");
  if (inputs.size() > 1) {
    throw UsageError(fmt::format("This command takes one input, but got '{}' and '{}'; see --help.",
                                 inputs[0].path.string(), inputs[1].path.string()));
  }
  return inputs.front();
}

void add_clock_options(CommandLine& line) {
  line.option("from", "TIME", "The start of the time range on the recorder's clock, such as 2024-06-01T05:00 or 05:00");
  line.option("to", "TIME", "Its end");
}

void add_setting_options(CommandLine& line) {
  line.group("Analysis and view");
  line.option("preset", "NAME",
              "speech-wideband, speech-narrowband, music, birds, bats, low-frequency, phonetics, or one of your own");
  for (const auto& option : setting_options()) line.option(option.name, option.value_name, option.help);
  add_clock_options(line);
  add_backend_option(line);
  line.option("timing", nullptr, "Print each stage's time and the path taken to standard error");
}

SettingsChoice read_settings(const CommandLine& line) {
  SettingsChoice choice;
  // With --like, --time is the example's.
  if (line.has("time") && !line.has("like") && (line.has("from") || line.has("to")))
    throw UsageError("Give --time, or --from and --to, but not both.");
  for (const auto& option : setting_options()) {
    if (const auto value = line.get(option.name)) choice.words[option.name] = *value;
  }
  if (const auto name = line.get("preset")) {
    const auto preferences = Preferences::load(Preferences::default_path());
    if (!preferences.problem.empty()) line.caller().warn(preferences.problem);
    choice.preset = find_preset(*name, preferences.presets);
  }
  check_words(choice.preset ? merged(choice.preset->words, choice.words) : choice.words);
  return choice;
}

Settings settings_for(const SettingsChoice& choice, const CommandLine& line, const Input& input,
                      const api::Call& call) {
  return api::settings_for(with_clock_range(choice, line, input), input.recording, {call.engine, call.stop});
}

SettingsChoice with_clock_range(SettingsChoice choice, const CommandLine& line, const Input& input) {
  if (line.has("from") || line.has("to")) choice.words["time"] = clock_range(input, line.get("from"), line.get("to"));
  return choice;
}

void refuse_picture_options(const CommandLine& line, const char* command) {
  for (const char* name : {"subtract-background", "tilt", "color-by"}) {
    if (line.has(name))
      throw UsageError(fmt::format("--{} is for pictures; '{}' writes absolute levels.", name, command));
  }
}

void add_backend_option(CommandLine& line) { line.option("backend", "NAME", "auto (default), cuda or cpu"); }

BackendChoice read_backend(const CommandLine& line) {
  return parse_enum<BackendChoice>(line.get("backend").value_or("auto"), "--backend");
}

void add_sweep_option(CommandLine& line) {
  line.option("sweep", "NAME=A,B,...",
              "A grid across size, hop, overlap or window; give it twice for rows and columns");
}

std::vector<SweepAxis> read_sweep(const CommandLine& line) {
  std::vector<SweepAxis> axes;
  for (const auto& text : line.all("sweep")) axes.push_back(SweepAxis::parse(text));
  return axes;
}

void add_minus_option(CommandLine& line) {
  line.option("minus", "FILE", "Show the input's level less this file's, in dB");
  line.option("align", nullptr, "First match that file's delay and gain to the input");
}

std::optional<InputSpec> read_minus(const CommandLine& line) {
  const auto path = line.get("minus");
  if (!path && line.has("align")) throw UsageError("--align needs --minus.");
  if (!path) return std::nullopt;
  if (path->empty() || *path == "-") throw UsageError("--minus needs the name of a file.");
  const auto inputs = read_inputs(line);
  if (inputs.empty()) throw UsageError("--minus needs an input to subtract from.");
  return inputs.front().with_path(*path);
}

void add_label_options(CommandLine& line, const std::string& help) {
  line.option("labels", "FILE", help);
  add_column_options(line);
}

void add_column_options(CommandLine& line) {
  line.option("label-column", "NAME", "The table's column that holds the labels' text");
  line.option("columns", "A,B,...", "Names for the table's columns, in order, such as start_ms,,end_ms,label");
  line.option("recording", "NAME", "Take the table's rows for this file, timed from its start");
  line.option("rejected", nullptr, "Also take the labels that are rejected hits");
}

LabelReading read_column_options(const CommandLine& line, KeptCells kept) {
  LabelReading reading{.text_column = line.get("label-column").value_or(""),
                       .recording_name = line.get("recording").value_or(""),
                       .kept_cells = kept};
  if (const auto names = line.get("columns")) {
    for (const std::string_view name : split(*names, ',')) reading.column_names.emplace_back(trim(name));
  }
  return reading;
}

LabelSnapshot read_saved_labels(const CommandLine& line, const Input& input) {
  const auto saved = make_label_keeper(input, LabelKeeper::Access::read_only)->sync({}, {});
  line.caller().warn_of_each(saved.warnings);
  if (saved.has_unread_file) line.caller().note_failed_input();
  return saved.labels;
}

LabelSnapshot read_label_option(const CommandLine& line, const Input& input, KeptCells kept) {
  const auto path = line.get("labels");
  if (!path) return nullptr;
  if (std::error_code missing; *path == saved_labels_word && !std::filesystem::is_regular_file(*path, missing)) {
    if (!can_have_labels(input.spec)) throw UsageError("--labels saved needs a file that labels can be stored with.");
    const LabelSnapshot saved = read_saved_labels(line, input);
    return line.has("rejected") ? saved : without_rejected(saved);
  }

  Warnings warnings;
  LabelSet set = read_labels_for(input, *path, read_column_options(line, kept), warnings);
  line.caller().warn_of_each(warnings);
  return std::make_shared<const LabelList>(LabelList::of(wanted_labels(line, std::move(set), kept)));
}

LabelSet wanted_labels(const CommandLine& line, LabelSet set, KeptCells kept) {
  if (!line.has("rejected") && kept != KeptCells::of_detections)
    std::erase_if(set.labels, [](const Label& label) { return label.verdict == Verdict::rejected; });
  return set;
}

}  // namespace hopscope
