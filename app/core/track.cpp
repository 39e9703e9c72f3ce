#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/core/table_commands.hpp"
#include "engine/api/tracks.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

int run_track(const Words& words, Caller& caller) {
  CommandLine line("hopscope track INPUT --kind NAME -o OUT.csv [OPTIONS]",
                   "Write pitch, formants, intensity or the peak frequency, a row for each step.", caller);
  line.output("A CSV table");
  line.option("kind", "NAME", "pitch (default), formants, intensity or peak");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  const auto stop = caller.start_work();
  refuse_picture_options(line, "track");
  check_table_output(line);
  const auto kind = parse_enum<TrackKind>(line.get("kind").value_or("pitch"), "--kind");
  SettingsChoice choice = read_settings(line);
  if (line.has("freq")) choice.words.try_emplace("peak-range", *line.get("freq"));
  const auto engine = caller.engine(read_backend(line));

  const Input input = caller.open(read_one_input(line), stop);
  const api::Call call{*engine, stop, caller.progress()};
  const Settings settings = settings_for(choice, line, input, call);
  const Signal signal = api::chosen_signal(input.recording, settings);
  const TrackRequest request = TrackRequest::of(signal, kind, settings.appearance.tracks.settings, settings.analysis);
  refuse_overwriting(input, *line.get("output"));
  OutputFile output(*line.get("output"));
  api::write_track(input, request, settings.view, output, call);
  call.progress.report(1);
  output.commit();
  if (line.has("timing")) print_timing("cpu", {}, {{"total", clock.elapsed_ms()}});
  return 0;
}

}  // namespace hopscope
