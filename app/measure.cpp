#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/json.hpp"
#include "app/options.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/dsp/format.hpp"
#include "engine/measure/measurement.hpp"

namespace hopscope {
namespace {

Json to_json(const Measurement& result, const std::string& label, Channel channel, double a4_hz) {
  const Box& box = result.box;
  return {{"start_s", box.start_s},
          {"end_s", box.end_s},
          {"duration_s", box.duration_s()},
          {"low_hz", box.low_hz},
          {"high_hz", box.high_hz},
          {"bandwidth_hz", box.high_hz - box.low_hz},
          {"peak_hz", result.peak.hz},
          {"peak_dbfs", result.peak.dbfs},
          {"peak_s", result.peak_s},
          {"band_dbfs", result.band_dbfs},
          {"centroid_hz", result.centroid_hz},
          {"peak_note", format_note(result.peak.hz, a4_hz)},
          {"channel", to_string(channel)},
          {"label", label}};
}

void print_table(const Json& rows) {
  constexpr std::array columns{"start_s", "end_s",     "duration_s", "low_hz",    "high_hz",    "bandwidth_hz",
                               "peak_hz", "peak_dbfs", "peak_s",     "band_dbfs", "centroid_hz"};
  for (const char* column : columns) fmt::print("{:>12} ", column);
  fmt::print(" label\n");
  for (const auto& row : rows) {
    for (const std::string column : columns)
      fmt::print("{:12.{}f} ", row[column].get<double>(), column.ends_with("_s") ? 6 : 2);
    fmt::print(" {}\n", printable(row["label"].get<std::string>()));
  }
}

}  // namespace

int run_measure(const Words& words) {
  CommandLine line("hopscope measure INPUT [--time A:B] [--freq LO:HI] [--labels FILE] [--json]",
                   "Measure a box of time and frequency, or every labelled box.");
  line.option("json", nullptr, "Print a JSON list, with an object for each box");
  add_label_options(line, "Measure each of these labels: Audacity, Raven, CSV or Hopscope's own");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  const auto stop = stop_on_interrupt();
  if (line.has("labels") && (line.has("time") || line.has("freq")))
    throw UsageError("--labels gives the boxes, so --time and --freq cannot.");
  const auto choice = read_settings(line);
  Engine engine(read_backend(line));
  const Input input = open_and_warn(read_one_input(line), stop);
  const Settings settings = settings_for(with_clock_range(choice, line, input), input.recording, engine, stop);
  if (settings.analysis != settings.analysis.plain())
    throw UsageError("'measure' always uses the plain STFT, so it takes no other --method.");
  const auto labels = read_label_option(line, input);
  const auto backend = engine.for_work(0);

  Json rows = Json::array();
  const int channel_count = input.recording->channels();
  const auto add_row = [&](const Box& box, const std::string& label, Channel channel, const std::string& what) {
    const auto signal = Signal::of(input.recording, channel);
    rows.push_back(to_json(measure(*backend, signal, settings.analysis, cut_to_signal(box, signal, what), stop), label,
                           signal.channel, settings.appearance.a4_hz));
  };
  int status = 0;
  if (!labels) add_row(settings.view, "", settings.channel.one(channel_count), "The selection");
  for (std::size_t index = 0; labels && index < labels->entries.size(); ++index) {
    const Label& label = *labels->entries[index].label;
    const auto measure_label = [&] {
      const std::string what = fmt::format("Label {} ('{}')", index + 1, label.text);
      const bool uses_own_channel = settings.channel == ChannelChoice();
      if (uses_own_channel && (label.channel < 1 || label.channel > channel_count)) {
        throw FileError(fmt::format("{} of '{}' is on channel {}, which does not exist: the input has {} channel{}.",
                                    what, *line.get("labels"), label.channel, channel_count,
                                    channel_count == 1 ? "" : "s"));
      }
      const Channel channel = uses_own_channel ? Channel::numbered(label.channel) : settings.channel.one(channel_count);
      add_row(label.box(input.recording->rate_hz() / 2.0), label.text, channel, what);
      return 0;
    };
    if (guarded(measure_label) != 0) status = 1;
    throw_if_stopped(stop);
  }
  if (line.has("json")) {
    print_json(rows);
  } else {
    print_table(rows);
  }
  if (line.has("timing"))
    std::fputs(fmt::format("path: {}\ntotal: {:.3f} ms\n", backend->name(), clock.elapsed_ms()).c_str(), stderr);
  return status;
}

}  // namespace hopscope
