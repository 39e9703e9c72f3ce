#include "app/choices.hpp"

#include "app/core/options.hpp"
#include "app/render_daily.hpp"
#include "engine/dsp/bands.hpp"
#include "engine/levels/level_report.hpp"
#include "engine/search/matcher.hpp"
#include "engine/settings/option_table.hpp"
#include "engine/survey/call_counts.hpp"
#include "engine/tables/frame_table.hpp"
#include "engine/tracks/track.hpp"
#include "engine/waveform/tracer.hpp"
#include "ui/figure/figure_command.hpp"

namespace hopscope {

std::vector<std::string> choices_of(std::string_view option) {
  if (option.starts_with("--")) option.remove_prefix(2);
  const auto words = [](std::span<const char* const> names) {
    return std::vector<std::string>(names.begin(), names.end());
  };
  if (const SettingOption* setting = find_option(option)) return words(setting->choices);
  if (option == "backend") return words(EnumNames<BackendChoice>::names);
  if (option == "theme") return words(EnumNames<Theme>::names);
  if (option == "format") return words(EnumNames<LabelFormat>::names);
  if (option == "bands") return words(EnumNames<BandSet>::names);
  if (option == "weighting") return words(EnumNames<Weighting>::names);
  if (option == "plot") return words(EnumNames<LevelPlotKind>::names);
  if (option == "reference") return words(EnumNames<Reference>::names);
  if (option == "match") return words(EnumNames<Matching>::names);
  if (option == "kind") return words(EnumNames<TrackKind>::names);
  if (option == "values") return words(EnumNames<FrameValues>::names);
  if (option == "arrange") return words(EnumNames<Arrangement>::names);
  if (option == "demodulate") return words(EnumNames<Demodulation>::names);
  if (option == "waveform-of") return words(EnumNames<IqTrace>::names);
  if (option == "by") return words(EnumNames<CountPeriod>::names);
  if (option == "gaps") return words(gap_choices);
  if (option == "layout") return words(EnumNames<FigureLayoutChoice>::names);
  if (option == "raw-format") return words(raw_format_names());
  if (option != "preset") return {};

  std::vector<std::string> names;
  for (const Preset& preset : built_in_presets()) names.push_back(preset.name);
  return names;
}

}  // namespace hopscope
