#include "app/core/levels.hpp"

#include <fmt/format.h>

#include "app/core/console.hpp"
#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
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

LevelsRequest request_for(LevelsRequest request, const CommandLine& line, const SettingsChoice& choice,
                          const Input& input, const api::Call& call) {
  const Settings settings = settings_for(with_usual_frames(choice, request, input), line, input, call);
  api::require_plain_stft(settings, "levels");
  request.signal = api::chosen_signal(input.recording, settings);
  request.analysis = settings.analysis;
  request.box = settings.view;
  request.calibrations = input.calibrations();
  return request;
}

/// Nothing for a table.
std::optional<LevelPlotKind> read_plot(const CommandLine& line) {
  if (const auto name = line.get("plot")) {
    output_extension(line, {".png", ".svg", ".pdf"});
    return parse_enum<LevelPlotKind>(*name, "--plot");
  }
  const std::string extension = to_lower(std::filesystem::path(line.get("output").value_or("")).extension().string());
  if (extension == ".png" || extension == ".svg" || extension == ".pdf")
    throw UsageError("A figure needs --plot time, bands or density; a table is a .csv file.");
  check_table_output(line);
  return std::nullopt;
}

int plot_levels(const CommandLine& line, const ManyInputs& inputs, const LevelPlotter& plotter, LevelPlotKind kind,
                const api::Call& call) {
  if (inputs.size() > 1)
    throw UsageError(fmt::format("--plot takes one recording, not {}; add --timeline to join them.", inputs.size()));
  LevelsRequest like = read_request(line);
  like.percents = parse_percents(line.get("percentiles").value_or(usual_percents(kind)));
  const SettingsChoice choice = read_settings(line);
  return inputs.run([&](const Input& input, const Progress& progress) -> ManyInputs::Finish {
    LevelsRequest request = for_plot(request_for(like, line, choice, input, call), kind);
    if (!choice.gives_size()) request.use_usual_frames();
    plotter.write(line, input, [&] { return api::plot_levels(request, kind, {call.engine, call.stop, progress}); });
    return [] {};
  });
}

int write_levels_table(const CommandLine& line, const ManyInputs& inputs, Engine& engine, const std::stop_token& stop) {
  const LevelsRequest like = read_request(line);
  const SettingsChoice choice = read_settings(line);
  OutputFile output(line.get("output").value());
  output.append(levels_header(like));

  const int status = inputs.run([&](const Input& input, const Progress& progress) -> ManyInputs::Finish {
    const api::Call call{engine, stop, progress, inputs.like_calls()};
    const bool is_alone = available_threads() == core_count();
    const auto held = std::make_shared<std::string>();
    const auto write = [&](std::string_view rows) {
      if (is_alone) return output.append(rows);
      held->append(rows);
    };
    api::write_levels(input, request_for(like, line, choice, input, call), write, call);
    return [&output, held] { output.append(*held); };
  });
  output.commit();
  return status;
}

}  // namespace

int run_levels(const Words& words, Caller& caller, const std::optional<LevelPlotter>& plotter) {
  CommandLine line("hopscope levels INPUT... -o OUT [--bands NAME] [--every SECONDS] [--plot NAME] [OPTIONS]",
                   "Write sound levels, a row for each interval and band. With --size and --hop, by Welch's method.",
                   caller);
  line.output("A CSV table, or with --plot a .png, .svg or .pdf figure");
  line.option("bands", "NAME", "broadband (default), octave, third-octave or millidecade");
  line.option("every", "SECONDS", "The length of an interval (default: all of the input)");
  line.option("weighting", "NAME", "A, C, or Z for none (default)");
  line.option("percentiles", "A,B,...", "Also the levels that so many per cent of the frames stay under");
  if (plotter) {
    line.option("plot", "NAME", "A figure: time, bands, or density for the spectral probability density");
    plotter->add_options(line);
  }
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  const auto stop = caller.start_work();
  refuse_picture_options(line, "levels");
  const std::optional<LevelPlotKind> plot = read_plot(line);
  const auto engine = caller.engine(read_backend(line));
  engine->check_choice();
  const ManyInputs inputs(line, stop);
  inputs.refuse_overwriting(*line.get("output"));
  const int status = plot ? plot_levels(line, inputs, plotter.value(), *plot, {*engine, stop})
                          : write_levels_table(line, inputs, *engine, stop);
  caller.warn_of_gpu(*engine);
  if (line.has("timing")) print_timing(engine->best()->name(), {}, {{"total", clock.elapsed_ms()}});
  return status;
}

}  // namespace hopscope
