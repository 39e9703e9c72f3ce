#include "ui/figure/figure_command.hpp"

#include <fmt/core.h>

#include <cctype>

#include "engine/picture/hues.hpp"
#include "engine/timeline/places.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {

namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Words arguments_of(const PanelCommand& panel, InputSpec::Paths paths) {
  const Recording& recording = *panel.input->recording;
  Words words = panel.input->spec.arguments(paths);
  append(words, to_arguments(to_words(panel.settings, recording.frequencies(), recording.duration_s())));
  if (panel.minus) append(words, {"--minus", path_argument(panel.minus->spec.path, paths)});
  if (panel.minus && panel.is_aligned) append(words, {"--align"});
  for (const auto& axis : panel.sweep) append(words, {"--sweep", axis.text()});

  if (const auto& waveform = panel.waveform) {
    append(words, {"--waveform"});
    if (waveform->share) append(words, {"--waveform-height", fmt::format("{:g}%", 100 * *waveform->share)});
    if (waveform->band_only) append(words, {"--waveform-band"});
    if (const auto& band = waveform->band)
      append(words, {"--waveform-freq", fmt::format("{}:{}", band->low_hz, band->high_hz)});
    if (recording.is_complex() && waveform->of_iq != WaveformLook().of_iq)
      append(words, {"--waveform-of", name_of(waveform->of_iq)});
  }

  const std::filesystem::path& table = panel.labels_path;
  if (!panel.labels || panel.labels->entries.empty() || table.empty()) return words;
  append(words, {"--labels", table == saved_labels_word ? table.string() : path_argument(table, paths)});
  append(words, panel.label_options);
  const auto is_rejected = [](const LabelEntry& entry) { return entry.label->verdict == Verdict::rejected; };
  if (std::ranges::any_of(panel.labels->entries, is_rejected)) append(words, {"--rejected"});
  return words;
}

Words page_arguments_of(const FigureCommand& figure) {
  const Page& page = figure.page;
  Words words{"--width", std::to_string(page.pixels.width()), "--height", std::to_string(page.pixels.height())};
  if (page.dpi != Page().dpi) append(words, {"--dpi", fmt::format("{}", page.dpi)});
  if (page.theme != Page().theme) append(words, {"--theme", name_of(page.theme)});
  if (page.bare) append(words, {"--raw"});

  if (figure.title) append(words, {"--title", *figure.title});
  if (figure.caption) append(words, {"--caption", *figure.caption});
  if (!figure.colour_bar) append(words, {"--no-colorbar"});
  if (page.font_pt) append(words, {"--font-size", fmt::format("{}", *page.font_pt)});
  return words;
}

void check_together(const std::vector<PanelCommand>& panels) {
  if (panels.size() > FigureCommand::most_panels)
    throw UsageError(fmt::format("A figure has at most {} panels.", FigureCommand::most_panels));
  for (const PanelCommand& panel : panels) {
    if (!panel.sweep.empty()) throw UsageError("A grid of settings is a figure of its own, and cannot be a panel.");
    if (panel.is_difference() != panels.front().is_difference())
      throw UsageError("A difference has colours of its own, so it can stand only beside other differences.");
  }
}

/// What the panels have in common stands once in the header, and the rest over each.
Scene joined_scene(const std::vector<PanelCommand>& panels) {
  check_together(panels);
  const Appearance& look = panels.front().settings.appearance;
  Scene joined = panels.front().scene();
  joined.panes.clear();
  joined.joins_panes = true;
  joined.keeps_bars_apart = std::ranges::any_of(panels, &PanelCommand::has_own_bar);
  joined.appearance.db.reset();

  std::vector<std::string> titles;
  for (PanelCommand panel : panels) {
    const Appearance own_look = std::exchange(panel.settings.appearance, look);
    const bool has_same_levels =
        own_look.tilt_db == look.tilt_db && own_look.subtract_background == look.subtract_background;
    const std::optional<DbRange> db = has_same_levels ? own_look.db : std::nullopt;
    if (db) {
      const DbRange so_far = joined.appearance.db.value_or(*db);
      joined.appearance.db = {std::min(so_far.low, db->low), std::max(so_far.high, db->high)};
    }

    const Scene alone = panel.scene();
    Pane& pane = joined.panes.emplace_back(alone.panes.front());
    pane.letter = static_cast<char>('A' + titles.size());
    pane.own = {panel.settings.view, db};
    pane.own_caption = panel.words;
    titles.push_back(alone.title);
  }

  const bool has_one_title = std::ranges::count(titles, titles.front()) == std::ssize(titles);
  const auto is_analysed_as_first = [&first = panels.front()](const PanelCommand& panel) {
    const bool has_same_hop = first.settings.analysis.hop != Analysis::auto_hop ||
                              panel.settings.view.duration_s() == first.settings.view.duration_s();
    return panel.settings.analysis == first.settings.analysis && has_same_hop &&
           panel.input->recording->rate_hz() == first.input->recording->rate_hz() &&
           panel.input->info.time_base.expansion == first.input->info.time_base.expansion;
  };
  const bool has_one_analysis = std::ranges::all_of(panels, is_analysed_as_first);
  for (std::size_t index = 0; index < titles.size(); ++index) {
    joined.panes[index].caption = has_one_title ? "" : titles[index] + "   ";
    joined.panes[index].caption_has_settings = !has_one_analysis;
  }
  if (!has_one_title) joined.title.clear();
  return joined;
}

}  // namespace

Scene PanelCommand::scene() const {
  Scene scene = Scene::of(input, settings, sweep, labels);
  if (is_difference()) {
    for (Pane& pane : scene.panes)
      scene.compare(
          pane, minus ? PaneMinus::matching(minus, pane.analysis, input->recording->rate_hz()) : other_minus.value());
    const Input& other = minus ? *minus : *other_minus.value().input;
    scene.title += other.recording == input->recording ? ", B − A" : scene.comparison_words(other);
  } else {
    check_hue(scene.hue(), *input->recording, settings.analysis);
  }
  if (is_aligned) scene.title += ", aligned";
  if (waveform) scene.add_waveforms(*waveform);
  return scene;
}

bool PanelCommand::shows_same_as(const PanelCommand& other) const {
  return input->recording == other.input->recording && settings.analysis == other.settings.analysis &&
         settings.view == other.settings.view && settings.channel == other.settings.channel &&
         is_difference() == other.is_difference();
}

Scene FigureCommand::scene() const {
  Scene scene = panels.size() == 1 ? panels.front().scene() : joined_scene(panels);
  if (panels.size() > 1) scene.columns = arrangement == Arrangement::row ? static_cast<int>(panels.size()) : 1;
  if (title) scene.title = *title;
  scene.caption = caption;
  scene.has_colour_bar = colour_bar;
  return scene;
}

bool FigureCommand::has_line() const {
  return std::ranges::none_of(
      panels, [](const PanelCommand& panel) { return panel.other_minus || panel.input->spec.is_live(); });
}

std::string FigureCommand::line(const std::filesystem::path& output, InputSpec::Paths paths) const {
  Words words;
  if (panels.size() == 1) {
    words = {"render"};
    append(words, arguments_of(panels.front(), paths));
  } else {
    words = {"figure", "--arrange", name_of(arrangement)};
    for (const PanelCommand& panel : panels) {
      append(words, {"--panel"});
      append(words, arguments_of(panel, paths));
      if (!panel.words.empty()) append(words, {"--words", panel.words});
      if (panel.has_own_bar) append(words, {"--own-colorbar"});
    }
  }
  append(words, page_arguments_of(*this));
  append(words, {"-o", output.filename().string()});

  std::string line = "hopscope";
  for (const auto& word : words) line += ' ' + shell_quoted(word);
  return line;
}

void FigureCommand::refuse_overwriting_inputs(const std::filesystem::path& output) const {
  for (const PanelCommand& panel : panels) {
    refuse_overwriting(*panel.input, output);
    refuse_overwriting(panel.labels_path, output);
    if (panel.minus) refuse_overwriting(*panel.minus, output);
  }
}

}  // namespace hopscope
