#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/json.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/page_options.hpp"
#include "engine/api/transform.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/tables/transfer_table.hpp"
#include "engine/timeline/places.hpp"
#include "engine/timeline/timeline.hpp"
#include "ui/figure/transfer_plot.hpp"

namespace hopscope {
namespace {

SignalPair pair_of(const std::vector<Input>& inputs, const Settings& settings) {
  if (inputs.size() == 2)
    return SignalPair::of(api::chosen_signal(inputs[0].recording, settings),
                          api::chosen_signal(inputs[1].recording, settings));
  if (settings.channel != ChannelChoice())
    throw UsageError("--channel is for two files. Of one file, the first two channels are compared.");
  return SignalPair::of_channels(inputs.front().recording);
}

Json json_of(const std::optional<Alignment>& alignment, double rate_hz) {
  if (!alignment) return {{"delay_s", nullptr}, {"gain_db", nullptr}, {"inverted", nullptr}, {"residual_db", nullptr}};
  return {{"delay_s", alignment->delay_samples / rate_hz},
          {"gain_db", alignment->gain_db()},
          {"inverted", alignment->gain < 0},
          {"residual_db", alignment->residual_db}};
}

void write_figure(const CommandLine& line, const std::vector<Input>& inputs, const Settings& settings,
                  Transfer transfer, OutputFile& output) {
  const auto fonts = start_fonts();
  const std::string title = inputs.size() == 2 ? title_of(inputs[1]) + " over " + title_of(inputs[0])
                                               : title_of(inputs[0]) + ", channel 2 over channel 1";
  const std::string caption = fmt::format("{}, size {}{}", to_string(settings.analysis.window), settings.analysis.size,
                                          line.has("align") ? ", without the delay" : "");
  const TransferPlot plot{std::move(transfer), settings.view, line.get("title").value_or(title),
                          line.get("caption").value_or(caption)};
  plot.write(read_page(line), figure_format(line.get("output").value()), output);
}

}  // namespace

int run_compare(const Words& words) {
  CommandLine line("hopscope compare A [B] [--json] [-o OUT] [OPTIONS]",
                   "Find the delay, gain and polarity from A to B: two files, or one file's first two channels.");
  line.output("The transfer function and the coherence: a .png, .svg, .pdf or .csv file", false);
  line.option("align", nullptr, "Take the delay out of those first");
  line.option("json", nullptr, "Print one JSON object");
  add_page_options(line);
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  refuse_picture_options(line, "compare");
  const auto path = line.get("output");
  const bool is_table = path && output_extension(line, {".csv", ".png", ".svg", ".pdf"}) == ".csv";
  if (path == "-" && line.has("json")) throw UsageError("--json and -o - would both write to standard output.");
  const auto choice = read_settings(line);
  const std::vector<InputSpec> specs = read_inputs(line);
  if (specs.empty() || specs.size() > 2) throw UsageError("'compare' takes two files, or one with two channels.");
  Engine engine(read_backend(line));
  const api::Call call{engine, terminal().start_work()};

  std::vector<Input> inputs;
  for (const InputSpec& spec : specs) {
    inputs.push_back(terminal().open(spec, call.stop));
    if (path) refuse_overwriting(inputs.back(), *path);
  }
  const Settings settings = settings_for(choice, line, inputs.front(), call);
  api::require_plain_stft(settings, "compare");
  SignalPair pair = pair_of(inputs, settings);
  SampleRange samples = pair.a.samples_between(settings.view.start_s, settings.view.end_s);

  const bool needs_delay = !path || line.has("json") || line.has("align");
  const std::optional<Alignment> alignment = needs_delay ? api::align(pair, samples, call) : std::nullopt;
  if (path) {
    if (line.has("align")) {
      if (!alignment) throw UsageError(nothing_in_common);
      pair = without_delay(pair, alignment->delay_samples);
      samples = alignment->in_b(samples);
    }
    OutputFile output(*path);
    Transfer transfer = api::measure_transfer(pair, settings.analysis, samples, call);
    is_table ? output.append(transfer_table(transfer, settings.view.low_hz, settings.view.high_hz))
             : write_figure(line, inputs, settings, std::move(transfer), output);
    output.commit();
  }

  if (line.has("json")) {
    if (!alignment) terminal().warn(nothing_in_common);
    print_json(json_of(alignment, pair.a.rate_hz()));
  } else if (!path) {
    fmt::print("{}\n", alignment ? alignment->sentence(pair.a.rate_hz()) : nothing_in_common);
  }
  terminal().warn_of_gpu(engine);
  if (line.has("timing")) print_timing(engine.best()->name(), {}, {{"total", clock.elapsed_ms()}});
  return 0;
}

}  // namespace hopscope
