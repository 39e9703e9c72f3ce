#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "engine/api/measuring.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

int run_stft(const Words& words) {
  CommandLine line("hopscope stft INPUT -o OUT [OPTIONS]", "Write every frame and bin, a row for each frame.");
  line.output("A .npy or .csv file");
  line.option("values", "NAME", "db (default), or complex for NumPy's rfft of each windowed frame");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  const auto stop = terminal().start_work();
  const std::filesystem::path path = *line.get("output");
  const std::string extension =
      line.get("values") == "complex" ? output_extension(line, {".npy"}) : output_extension(line, {".csv", ".npy"});
  refuse_picture_options(line, "stft");
  if (line.get("interpolate") == "smooth")
    throw UsageError("--interpolate is for pictures; for more bins, use --fft-size.");
  const auto values = parse_enum<FrameValues>(line.get("values").value_or("db"), "--values");
  const auto choice = read_settings(line);
  Engine engine(read_backend(line));

  const Input input = terminal().open(read_one_input(line), stop);
  const double open_ms = clock.elapsed_ms();
  const Settings settings = settings_for(choice, line, input, {engine, stop});
  refuse_overwriting(input, path);
  OutputFile output(path);
  const TableFormat format = extension == ".npy" ? TableFormat::npy : TableFormat::csv;
  const StageTimes times = api::write_frames(input, settings, values, format, output, {engine, stop});
  output.commit();
  if (line.has("timing"))
    print_timing(engine.best()->name(), times, {{"open", open_ms}, {"total", clock.elapsed_ms()}});
  return 0;
}

}  // namespace hopscope
