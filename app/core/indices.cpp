#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/core/table_commands.hpp"
#include "engine/api/surveys.hpp"
#include "engine/base/quantity.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {

int run_indices(const Words& words, Caller& caller) {
  CommandLine line("hopscope indices INPUT... [--every SECONDS] -o OUT.csv",
                   "Write the usual acoustic indices, a row for each minute.", caller);
  line.output("A CSV table");
  line.option("every", "SECONDS", "The length of an interval (default 60)");
  line.option("time", "A:B", "Only this time, in seconds; either end may be empty");
  add_clock_options(line);
  line.option("channel", "N", "From 1 (default 1), or mix");
  add_backend_option(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const auto stop = caller.start_work();
  check_table_output(line);
  const double every_s = parse_quantity(line.get("every").value_or("60"), Quantity::time, "--every", 1e-3,
                                        IndicesRequest::longest_interval_s);
  const SettingsChoice choice = read_settings(line);
  const auto engine = caller.engine(read_backend(line));
  engine->check_choice();
  const std::string path = line.get("output").value();
  const ManyInputs inputs(line, stop);
  inputs.refuse_overwriting(path);
  OutputFile output(path);
  output.append(indices_header);

  const int status = inputs.run([&](const Input& input, const Progress& progress) -> ManyInputs::Finish {
    const Settings settings = with_clock_range(choice, line, input).resolve(*input.recording);
    const IndicesRequest request{api::chosen_signal(input.recording, settings), settings.view, every_s};
    return [&output, rows = api::acoustic_indices(input, request, {*engine, stop, progress, inputs.like_calls()})] {
      output.append(rows);
    };
  });
  output.commit();
  caller.warn_of_gpu(*engine);
  return status;
}

}  // namespace hopscope
