#include "ui/features/figures/figure_draft.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "engine/base/limits.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope {
namespace {

using Stored = std::map<std::string, std::string>;
constexpr std::string_view prefix = "figure.";

/// What the words are about: the inputs of the panels.
std::string subject_of(const std::vector<PanelCommand>& panels) {
  std::set<std::string> inputs;
  for (const PanelCommand& panel : panels) {
    for (const std::string& word : panel.input->spec.arguments()) inputs.insert(to_utf8(word));
  }
  return std::accumulate(inputs.begin(), inputs.end(), std::string());
}

/// The settings file may have been edited, so a value that makes no sense counts as missing.
class StoredFigure {
 public:
  explicit StoredFigure(const Stored& stored) : stored_(stored) {}

  std::optional<std::string> text(const std::string& name) const {
    const auto found = stored_.find(std::string(prefix) + name);
    return found == stored_.end() ? std::nullopt : std::optional(found->second);
  }
  std::optional<double> number(const std::string& name, double low, double high) const {
    const auto value = to_number(text(name).value_or(""));
    return value && *value >= low && *value <= high ? value : std::nullopt;
  }
  template <class Enum>
  Enum choice(const std::string& name, Enum usual) const {
    const auto& names = EnumNames<Enum>::names;
    const auto* const found = std::ranges::find(names, text(name).value_or(""));
    return found == names.end() ? usual : static_cast<Enum>(found - names.begin());
  }

 private:
  const Stored& stored_;
};

Page page_of(const StoredFigure& stored) {
  const auto side_px = [&](const char* name, int usual) {
    return qRound(stored.number(name, 1, limits::max_image_side_px).value_or(usual));
  };
  const Page usual;
  return {.pixels = {side_px("width", usual.pixels.width()), side_px("height", usual.pixels.height())},
          .dpi = stored.number("dpi", Page::min_dpi, Page::max_dpi).value_or(usual.dpi),
          .theme = stored.choice("theme", usual.theme),
          .bare = stored.text("raw") == "true",
          .font_pt = stored.number("font-size", Page::min_font_pt, Page::max_font_pt)};
}

}  // namespace

FigureDraft::Figure FigureDraft::with(const std::vector<PanelCommand>& on_show) const {
  const StoredFigure stored(preferences_.get().window);
  Figure figure{.command = {.panels = collected_,
                            .page = page_of(stored),
                            .arrangement = stored.choice("arrange", Arrangement::row),
                            .colour_bar = stored.text("no-colorbar") != "true"},
                .unit = stored.choice("unit", LengthUnit::px)};

  std::vector<PanelCommand>& panels = figure.command.panels;
  for (PanelCommand panel : on_show) {
    const auto same =
        std::ranges::find_if(collected_, [&](const PanelCommand& one) { return one.shows_same_as(panel); });
    if (same == collected_.end()) {
      panels.push_back(panel);
    } else {
      panel.words = same->words;
      panels.at(same - collected_.begin()) = panel;
    }
  }
  const bool goes_on = !collected_.empty() && (!is_finished_ || panels.size() == collected_.size());
  if (!goes_on) panels = on_show;
  if (!goes_on && stored.text("subject") != subject_of(panels)) return figure;

  figure.command.title = stored.text("title");
  figure.command.caption = stored.text("caption");
  for (std::size_t index = 0; !goes_on && index < panels.size(); ++index)
    panels[index].words = stored.text(fmt::format("words.{}", index)).value_or("");
  return figure;
}

void FigureDraft::collect(const Figure& figure) {
  collected_ = figure.command.panels;
  is_finished_ = false;
  store(figure);
}

void FigureDraft::finish(const Figure& figure) {
  if (!collected_.empty()) collected_ = figure.command.panels;
  is_finished_ = true;
  store(figure);
}

void FigureDraft::drop_panels() { collected_.clear(); }

void FigureDraft::store(const Figure& figure) {
  const FigureCommand& command = figure.command;
  const Page& page = command.page;
  Stored words{{"width", std::to_string(page.pixels.width())}, {"height", std::to_string(page.pixels.height())},
               {"dpi", fmt::format("{}", page.dpi)},           {"theme", name_of(page.theme)},
               {"raw", fmt::format("{}", page.bare)},          {"no-colorbar", fmt::format("{}", !command.colour_bar)},
               {"arrange", name_of(command.arrangement)},      {"unit", name_of(figure.unit)},
               {"subject", subject_of(command.panels)}};
  if (page.font_pt) words["font-size"] = fmt::format("{}", *page.font_pt);
  if (command.title) words["title"] = *command.title;
  if (command.caption) words["caption"] = *command.caption;
  for (std::size_t index = 0; index < command.panels.size(); ++index)
    words[fmt::format("words.{}", index)] = command.panels[index].words;

  preferences_.update([words](Preferences& preferences) {
    std::erase_if(preferences.window, [](const auto& one) { return one.first.starts_with(prefix); });
    for (const auto& [name, value] : words) preferences.window[std::string(prefix) + name] = value;
  });
}

}  // namespace hopscope
