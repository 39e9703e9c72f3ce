#include <fmt/format.h>

#include "app/core/console.hpp"
#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/core/table_commands.hpp"
#include "engine/api/levels.hpp"
#include "engine/base/quantity.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// All but what depends on the input.
LevelsRequest read_request(const CommandLine& line) {
  LevelsRequest request{.band_set = parse_enum<BandSet>(line.get("bands").value_or("broadband"), "--bands"),
                        .weighting = parse_enum<Weighting>(line.get("weighting").value_or("Z"), "--weighting"),
                        .percents = parse_percents(line.get("percentiles").value_or(""))};
  if (const auto every = line.get("every"))
    request.every_s = parse_quantity(*every, Quantity::time, "--every", 1e-6, 1e9);

  if (line.has("size") && (line.has("hop") || line.has("overlap"))) request.method = LevelMethod::welch;
  for (const char* name : {"hop", "overlap", "window", "fft-size"}) {
    if (line.has(name) && request.method != LevelMethod::welch)
      line.caller().warn(fmt::format("--{} counts only in Welch's method, which takes both --size and --hop.", name));
  }
  return request;
}

/// With the usual size as a word, so that other options are checked against it.
SettingsChoice with_usual_frames(SettingsChoice choice, LevelsRequest request, const Input& input) {
  request.signal = Signal::of(input.recording);
  request.use_usual_frames();
  if (!choice.gives_size()) choice.words["size"] = std::to_string(request.analysis.size);

  return choice;
}

}  // namespace

int run_levels(const Words& words, Caller& caller) {
  CommandLine line("hopscope levels INPUT... -o OUT.csv [--bands NAME] [--every SECONDS] [OPTIONS]",
                   "Write sound levels, a row for each interval and band. With --size and --hop, by Welch's method.",
                   caller);
  line.output("A CSV table");
  line.option("bands", "NAME", "broadband (default), octave, third-octave or millidecade");
  line.option("every", "SECONDS", "The length of an interval (default: all of the input)");
  line.option("weighting", "NAME", "A, C, or Z for none (default)");
  line.option("percentiles", "A,B,...", "Also the levels that so many per cent of the frames stay under");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  const auto stop = caller.start_work();
  refuse_picture_options(line, "levels");
  check_table_output(line);
  const LevelsRequest like = read_request(line);
  const auto choice = read_settings(line);
  const auto engine = caller.engine(read_backend(line));
  engine->check_choice();
  const ManyInputs inputs(line, stop);
  inputs.refuse_overwriting(*line.get("output"));
  OutputFile output(*line.get("output"));
  output.append(levels_header(like.percents));

  const int status = inputs.run([&](const Input& input, const Progress& progress) -> ManyInputs::Finish {
    const api::Call call{*engine, stop, progress, inputs.like_calls()};
    const Settings settings = settings_for(with_usual_frames(choice, like, input), line, input, call);
    api::require_plain_stft(settings, "levels");
    LevelsRequest request = like;
    request.signal = api::chosen_signal(input.recording, settings);
    request.analysis = settings.analysis;
    request.box = settings.view;
    request.calibrations = input.calibrations();

    const bool is_alone = available_threads() == core_count();
    const auto held = std::make_shared<std::string>();
    const auto write = [&](std::string_view rows) {
      if (is_alone) return output.append(rows);
      held->append(rows);
    };
    api::write_levels(input, request, write, call);
    return [&output, held] { output.append(*held); };
  });
  output.commit();
  caller.warn_of_gpu(*engine);
  if (line.has("timing")) print_timing(engine->best()->name(), {}, {{"total", clock.elapsed_ms()}});
  return status;
}

}  // namespace hopscope
