#include "app/render_daily.hpp"

#include <fmt/core.h>

#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "engine/api/pictures.hpp"
#include "engine/timeline/places.hpp"
#include "ui/figure/daily_plot.hpp"

namespace hopscope {

bool wants_daily_layout(const CommandLine& line) {
  if (parse_enum<FigureLayoutChoice>(line.get("layout").value_or("line"), "--layout") == FigureLayoutChoice::line)
    return false;
  if (!line.has("timeline")) throw UsageError("--layout daily needs --timeline.");
  for (const char* name : {"sweep", "minus", "waveform", "labels", "subtract-background", "tilt"}) {
    if (line.has(name)) throw UsageError(fmt::format("--layout daily has no place for --{}.", name));
  }
  if (is_tint(parse_enum<Hue>(line.get("color-by").value_or("level"), "--color-by")))
    throw UsageError("--layout daily takes only --color-by level or indices.");
  return true;
}

void render_daily(const FigureCommand& command, FigureFormat format, OutputFile& output, const api::Call& call) {
  const Input& input = *command.panels.front().input;
  const Settings& settings = command.panels.front().settings;
  const Page& page = command.page;
  DailyPlot plot;
  plot.colormap = settings.appearance.colormap;
  plot.db = settings.appearance.db;
  plot.title = command.title.value_or(title_of(input));
  plot.has_colour_bar = command.colour_bar;
  DailyRequest request{.summaries = input.summaries,
                       .channel = settings.channel.one(input.recording->channels()),
                       .analysis = settings.analysis,
                       .box = settings.view,
                       .closes_gaps = input.spec.timeline.value().closes_gaps,
                       .calibration = input.spec.calibration,
                       .shows_indices = settings.appearance.hue == Hue::indices};
  plot.suit(request);
  plot.caption = command.caption.value_or(DailyPlot::caption_for(request));
  const QRect area = page.bare ? QRect({}, page.pixels) : plot.area(page.pixels, page.style());
  if (area.isEmpty()) throw UsageError("--width and --height leave no room for the days; make them larger.");
  request.width = area.width();

  plot.levels = api::daily_levels(request, call);
  plot.write(page, format, output);
}

}  // namespace hopscope
