#include "engine/measure/spectrum.hpp"

#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/page_options.hpp"
#include "engine/api/measuring.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/timeline/places.hpp"
#include "engine/timeline/timeline.hpp"
#include "ui/figure/spectrum_plot.hpp"

namespace hopscope {

int run_spectrum(const Words& words) {
  CommandLine line("hopscope spectrum INPUT -o OUT [OPTIONS]",
                   "Write the mean and the maximum spectrum of --time, as a figure or a table.");
  line.output("A .png, .svg, .pdf or .csv file");
  add_page_options(line);
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  const auto stop = terminal().start_work();

  const std::filesystem::path path = *line.get("output");
  const bool is_table = output_extension(line, {".csv", ".png", ".svg", ".pdf"}) == ".csv";
  refuse_picture_options(line, "spectrum");
  const Page page = read_page(line);
  const auto choice = read_settings(line);
  Engine engine(read_backend(line));

  const Input input = terminal().open(read_one_input(line), stop);
  const Settings settings = settings_for(choice, line, input, {engine, stop});
  const Analysis& analysis = settings.analysis;
  api::require_plain_stft(settings, "spectrum");
  refuse_overwriting(input, path);
  OutputFile output(path);

  const Signal signal = api::chosen_signal(input.recording, settings);
  const int steps = is_table ? 1
                             : steps_per_bin(analysis, signal.rate_hz(), settings.view,
                                             qRound(page.pixels.width() / page.style().scale));
  Measurement measured = api::measure_spectrum(signal, analysis, settings.view, steps, {engine, stop});
  const LevelScale scale{analysis.unit, input.spec.calibration, signal.unit()};
  measured.rescale_spectra(scale);
  if (is_table) {
    output.append(spectrum_table(measured, settings.view.low_hz, settings.view.high_hz, signal.channel, scale));
  } else {
    const auto fonts = start_fonts();
    const std::string caption = fmt::format("{:g} to {:g} s, {}, size {}", measured.box.start_s, measured.box.end_s,
                                            to_string(analysis.window), analysis.size);
    SpectrumPlot plot{.view = settings.view,
                      .db = line.has("db") ? settings.appearance.db : std::nullopt,
                      .unit = scale.label(),
                      .title = line.get("title").value_or(title_of(input)),
                      .caption = line.get("caption").value_or(caption)};
    plot.add(measured, steps, "", SpectrumPlot::Role::first);
    plot.write(page, figure_format(path), output);
  }
  output.commit();
  if (line.has("timing")) print_timing(engine.best()->name(), {}, {{"total", clock.elapsed_ms()}});
  return 0;
}

}  // namespace hopscope
