#include "app/core/count.hpp"

#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/page_options.hpp"
#include "ui/figure/count_plot.hpp"

namespace hopscope {
namespace {

void add_count_figure_options(CommandLine& line) {
  add_page_options(line);
  line.option("label", "TEXT", "A panel for this name; repeatable. By default the six most frequent");
}

void write_count_figure(const CommandLine& line, const CallCounts& counts, CountPeriod period) {
  const std::vector<std::string> known = counts.names();
  std::vector<std::string> names = line.all("label");
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0) throw UsageError(fmt::format("No label is named '{}'.", name));
  }
  constexpr std::size_t usual_panels = 6;
  if (names.empty() && known.size() > usual_panels)
    terminal().warn(
        fmt::format("The figure shows the six most frequent of {} names; choose others with --label.", known.size()));
  if (names.empty()) std::copy_n(known.begin(), std::min(known.size(), usual_panels), std::back_inserter(names));

  const auto fonts = start_fonts();
  CountPlot plot{.tallies = counts.by(period), .period = period};
  if (!names.empty()) plot.names.assign(names.begin(), names.end());
  plot.title = line.get("title").value_or(CountPlot::title_for(period));
  plot.caption = line.get("caption").value_or(
      plot.caption_for(line.has("min-score") ? to_number(*line.get("min-score")) : std::nullopt));
  const std::string path = line.get("output").value();
  OutputFile output(path);
  plot.write(read_page(line), figure_format(path), output);
  output.commit();
}

}  // namespace

int run_count_or_plot(const Words& words) {
  return run_count(words, terminal(), CountPlotter{add_count_figure_options, write_count_figure});
}

}  // namespace hopscope
