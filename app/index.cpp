#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "engine/api/pictures.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/opening/opening.hpp"

namespace hopscope {
namespace {

api::SummaryScope parse_shard(const std::string& text) {
  const auto parts = split(text, '/');
  if (parts.size() != 2) throw UsageError(fmt::format("--shard needs K/N, such as 3/16, not '{}'.", text));
  const auto shares = parse_integer(parts[1], "--shard's N", 1, 1'000'000);
  return {.share = parse_integer(parts[0], "--shard's K", 1, shares), .shares = shares};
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
  const auto stop = terminal().start_work();
  const api::SummaryScope scope = parse_shard(line.get("shard").value_or("1/1"));
  const auto choice = read_settings(line);
  Engine engine(read_backend(line));
  engine.check_choice();

  api::SummaryCount total;
  for (const Input& input : open_timelines(read_timeline(line), stop)) {
    const auto summaries = input.summaries;
    terminal().warn_of(input);
    const Settings settings = api::settings_for(choice, input.recording, {engine, stop});
    const api::SummaryCount count = api::summarise(*summaries, settings.channel.stacked(input.recording->channels()),
                                                   settings.analysis, scope, {engine, stop, terminal().progress()});
    total = {total.tiles + count.tiles, total.made + count.made};

    if (const std::string problem = summaries->cache().problem(); !problem.empty()) throw FileError(problem);
    if (summaries->cache().has_overflowed())
      terminal().warn("The summaries do not all fit in the cache; HOPSCOPE_CACHE_MB sets its bound.");
  }
  fmt::print("{} of {} tiles made; the rest were there.\n", total.made, total.tiles);
  if (line.has("timing")) print_timing(engine.best()->name(), {}, {{"total", clock.elapsed_ms()}});
  terminal().warn_of_gpu(engine);
  return 0;
}

}  // namespace hopscope
