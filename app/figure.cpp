#include <fmt/core.h>
#include <QGuiApplication>
#include <list>

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "app/page_options.hpp"
#include "app/panel_options.hpp"

namespace hopscope {
namespace {

constexpr const char* usage = "hopscope figure [OPTIONS] --panel INPUT [OPTIONS] --panel INPUT [OPTIONS]... -o OUT";

/// The whole line and each panel's part of it take the same options, so that the figure's own can stand anywhere.
void declare_options(CommandLine& line, bool needs_output) {
  line.output("A .png, .svg or .pdf file", needs_output);
  add_figure_options(line);
  line.option("arrange", "NAME", "row (default) or column");
  line.group("Panels. Options before the first hold for all");
  line.option("panel", nullptr, "Starts a panel. Its input and options follow");
  line.option("words", "TEXT", "Over the panel, after its letter");
  line.option("own-colorbar", nullptr, "Give each panel its own range of colours");
  add_panel_options(line);
  add_setting_options(line);
  add_input_options(line);
}

/// What a panel's options say before any file is opened.
struct PanelWish {
  explicit PanelWish(const Words& words) {
    declare_options(line, false);
    line.parse(words);
    spec = read_one_input(line);
    choice = read_settings(line);
  }

  CommandLine line{usage, ""};
  InputSpec spec;
  SettingsChoice choice;
};

}  // namespace

int run_figure(const Words& words) {
  CommandLine line(usage, "Make one figure of several lettered panels, which share their axes and colour bar.");
  declare_options(line, true);
  if (!line.parse(words)) return 0;

  const std::vector<Words> parts = line.split_at("panel", words);
  if (parts.size() < 2 || parts.size() > 1 + FigureCommand::most_panels)
    throw UsageError(fmt::format("A figure needs from 1 to {} of --panel.", FigureCommand::most_panels));
  std::list<PanelWish> wishes;
  for (const Words& own : std::span(parts).subspan(1)) {
    Words with_shared = parts.front();
    with_shared.insert(with_shared.end(), own.begin(), own.end());
    wishes.emplace_back(with_shared);
  }

  const std::filesystem::path path = line.get("output").value();
  const FigureFormat format = figure_format(path);
  FigureCommand command = read_figure(line, format);
  command.arrangement = parse_enum<Arrangement>(line.get("arrange").value_or("row"), "--arrange");
  Engine engine(read_backend(line));
  engine.check_choice();

  const api::Call call{engine, terminal().start_work()};
  for (const PanelWish& wish : wishes) {
    const auto input = std::make_shared<const Input>(terminal().open(wish.spec, call.stop));
    PanelCommand& panel = command.panels.emplace_back(read_panel(wish.line, wish.choice, input, call));
    panel.words = wish.line.get("words").value_or("");
    panel.has_own_bar = wish.line.has("own-colorbar");
    if (const auto spec = read_minus(wish.line))
      set_minus(panel, std::make_shared<const Input>(terminal().open(*spec, call.stop)), wish.line, call);
  }
  command.refuse_overwriting_inputs(path);

  const auto fonts = start_fonts();
  OutputFile output(path);
  Figure figure(command.scene(), command.page);
  figure.prepare(call);
  const StageTimes times = figure.render({engine, call.stop, terminal().progress()});
  figure.write(format, output, command.line(path, InputSpec::Paths::without_folders), call.stop);
  throw_if_stopped(call.stop);
  output.commit();

  terminal().warn_of_gpu(engine);
  if (line.has("timing")) print_timing(figure.used_gpu() ? "cuda" : "cpu", times, {});
  return 0;
}

}  // namespace hopscope
