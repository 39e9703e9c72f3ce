#include "app/core/levels.hpp"

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/page_options.hpp"
#include "engine/timeline/places.hpp"
#include "ui/figure/level_plot.hpp"

namespace hopscope {
namespace {

void write_level_figure(const CommandLine& line, const Input& input, const std::function<LevelReport()>& measure) {
  const Page page = read_page(line);
  const std::string path = line.get("output").value();
  OutputFile output(path);
  LevelPlot plot = LevelPlot::of(measure(), std::make_shared<const Input>(input), line.has("clock"));
  plot.title = line.get("title").value_or(title_of(input));
  plot.caption = line.get("caption").value_or(plot.caption);
  const auto fonts = start_fonts();
  plot.write(page, figure_format(path), output);
  output.commit();
}

}  // namespace

int run_levels_or_plot(const Words& words) {
  return run_levels(words, terminal(), LevelPlotter{add_page_options, write_level_figure});
}

}  // namespace hopscope
