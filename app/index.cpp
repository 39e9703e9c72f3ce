#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/options.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/render/work_limit.hpp"
#include "engine/timeline/opening.hpp"

namespace hopscope {
namespace {

/// One of several equal shares of the work, counted from 1.
struct Shard {
  std::int64_t number = 1;
  std::int64_t count = 1;

  static Shard parse(const std::string& text) {
    const auto parts = split(text, '/');
    if (parts.size() != 2) throw UsageError(fmt::format("--shard needs K/N, such as 3/16, not '{}'.", text));
    const auto count = parse_integer(parts[1], "--shard's N", 1, 1'000'000);
    return {parse_integer(parts[0], "--shard's K", 1, count), count};
  }
  Range share_of(std::int64_t tiles) const { return {tiles * (number - 1) / count, tiles * number / count}; }
};

struct Totals {
  std::size_t tiles = 0;
  std::size_t analysed = 0;
  std::string path = "cpu";
};

void summarise(Summary& summary, Shard shard, Engine& engine, const std::stop_token& stop, Totals& totals) {
  const auto tiles = summary.unconfirmed(shard.share_of(std::ssize(summary.plan().tiles())));
  const Progress progress([&](double fraction) { show_progress(fraction, time_left_text(fraction)); });
  const auto missing = summary.not_stored(tiles, stop);
  totals.tiles += tiles.size();
  engine.runner_for(summary.estimate_ms(missing, *engine.cpu()))([&](Backend& backend) {
    totals.analysed += summary.fill(missing, backend, nullptr, stop, progress);
    totals.path = backend.name();
  });
}

}  // namespace

int run_index(const Words& words) {
  CommandLine line("hopscope index INPUT... [OPTIONS]",
                   "Make the summaries of folders and files ahead of time, for the analysis that the options give.");
  line.option("shard", "K/N", "Do only the K-th of N equal shares, from 1, so that several runs can share the work");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  const auto stop = stop_on_interrupt();
  const Shard shard = Shard::parse(line.get("shard").value_or("1/1"));
  const auto choice = read_settings(line);
  Engine engine(read_backend(line));
  engine.for_work(0);

  Totals totals;
  for (const Input& input : open_timelines(read_timeline(line), stop)) {
    const auto summaries = summaries_of(input);
    warn_of(input);
    const Settings settings = settings_for(choice, input.recording, engine, stop);
    check_scan(Signal::of(input.recording), {0, input.recording->length()}, settings.analysis);
    for (const Channel channel : settings.channel.stacked(input.recording->channels()))
      summarise(*summaries->of({channel, settings.analysis}), shard, engine, stop, totals);

    if (const std::string problem = summaries->cache().problem(); !problem.empty()) throw FileError(problem);
    if (summaries->cache().has_overflowed())
      warn("The summaries do not all fit in the cache; HOPSCOPE_CACHE_MB sets its bound.");
  }
  fmt::print("{} of {} tiles made; the rest were there.\n", totals.analysed, totals.tiles);
  if (line.has("timing")) print_timing(totals.path, {}, {{"total", clock.elapsed_ms()}});
  warn_of_gpu(engine);
  return 0;
}

}  // namespace hopscope
