#include <fmt/core.h>

#include "app/core/label_source.hpp"
#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/table_commands.hpp"
#include "engine/api/label_clips.hpp"
#include "engine/base/quantity.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {
namespace {

api::ClipChoice read_clip_choice(const CommandLine& line, const Input& input, const Settings& settings) {
  api::ClipChoice choice{.channels = settings.channel.searched(input.recording->channels())};
  if (line.has("freq")) choice.band = {settings.view.low_hz, settings.view.high_hz};
  choice.pad_s = parse_quantity(line.get("pad").value_or("0"), Quantity::time, "--pad", 0, 3600);
  if (const auto way = line.get("demodulate")) choice.demodulation = parse_enum<Demodulation>(*way, "--demodulate");
  if (choice.demodulation && !input.recording->is_complex())
    throw UsageError("--demodulate is for IQ, and the input has real samples.");
  return choice;
}

void extract_box(const CommandLine& line, const SettingsChoice& choice, const std::stop_token& stop) {
  if (line.has("pad")) throw UsageError("--pad needs --labels.");
  const Input input = line.caller().open(read_one_input(line), stop);
  const Settings settings = with_clock_range(choice, line, input).resolve(*input.recording);
  const api::ClipChoice clip = read_clip_choice(line, input, settings);
  const Progress progress = line.caller().progress();
  api::save_clip(input, api::excerpt_in(input, clip.channels, settings.view), clip.demodulation,
                 line.get("output").value(), stop, progress);
  progress.report(1);
}

int extract_labels(const CommandLine& line, const SettingsChoice& choice, const std::stop_token& stop) {
  if (line.has("time") || line.has("from") || line.has("to"))
    throw UsageError("--labels gives the times, so --time cannot.");
  if (line.get("output") == "-") throw UsageError("--labels writes a file for each label, so -o cannot be -.");
  const std::string output = line.get("output").value();
  const bool is_folder = !std::filesystem::path(output).has_extension() && output.find('{') == std::string::npos;
  api::ClipNames names = is_folder ? api::ClipNames::in_folder(output) : api::ClipNames(output);
  const ManyInputs inputs(line, stop);
  LabelSource source(line, inputs.specs());

  std::size_t count = 0;
  bool has_bad_labels = false;
  // All is done in the inputs' order, so that the same clip gets the same name in every run.
  const int status = inputs.run([&](const Input& opened, const Progress& /*progress*/) -> ManyInputs::Finish {
    const api::ClipChoice clip = read_clip_choice(line, opened, choice.resolve(*opened.recording));
    return [&, input = opened, clip, labels = source.of(opened)] {
      const std::vector<api::LabelClip> clips = api::plan_clips(input, *labels, clip, names);
      for (const api::LabelClip& one : clips) inputs.refuse_replacing(one.path);
      const Warnings problems = api::save_clips(input, clips, clip, stop, {});
      for (const std::string& problem : problems) line.caller().report_error(problem);
      has_bad_labels = has_bad_labels || !problems.empty();
      count += clips.size();
    };
  });
  if (count == 0) line.caller().warn("There are no labels, so nothing was saved.");
  return has_bad_labels ? 1 : status;
}

}  // namespace

int run_extract(const Words& words, Caller& caller) {
  CommandLine line(
      "hopscope extract INPUT... ([--time A:B] [--freq LO:HI] | --labels TABLE) -o OUT",
      "Save a box, or each label, as a recording of its own: sound band-passed, and IQ tuned, filtered and "
      "decimated.",
      caller);
  line.output(
      "A .wav or .flac file; for IQ .sigmf-meta or .sigmf. With --labels a folder, or a name with {label}, "
      "{start}, {file} or {time}");
  line.option("time", "A:B", "The box's times in seconds; either end may be empty");
  line.option("freq", "LO:HI", "Its band; with --labels, in place of each label's own");
  add_clock_options(line);
  line.option("channel", "N", "Only this channel");
  line.option("demodulate", "NAME", "For IQ: save the sound of am, fm, usb or lsb, at 48 kHz");
  line.option("pad", "SECONDS", "Kept before and after each label");
  add_label_options(line, "Save each of these labels: a table, or 'saved' for each recording's own");
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const SettingsChoice choice = read_settings(line);
  const auto stop = caller.start_work();
  if (line.has("labels")) return extract_labels(line, choice, stop);
  extract_box(line, choice, stop);
  return 0;
}

}  // namespace hopscope
