#include "app/panel_options.hpp"

#include <fmt/core.h>

#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "app/page_options.hpp"
#include "engine/api/transform.hpp"
#include "engine/base/limits.hpp"
#include "engine/settings/option_values.hpp"

namespace hopscope {
namespace {

std::vector<std::string> label_options(const CommandLine& line) {
  std::vector<std::string> words;
  for (const std::string name : {"label-column", "columns"}) {
    if (const auto value = line.get(name)) words.insert(words.end(), {"--" + name, *value});
  }
  if (const auto name = line.get("recording"))
    words.insert(words.end(), {"--recording", name->substr(name->find_last_of("/\\") + 1)});
  return words;
}

}  // namespace

void add_figure_options(CommandLine& line) {
  add_page_options(line);
  line.option("no-colorbar", nullptr, "Leave out the colour bar");
  line.option("raw", nullptr, "Leave out axes and margins");
}

FigureCommand read_figure(const CommandLine& line, FigureFormat format) {
  FigureCommand figure{.page = read_page(line),
                       .title = line.get("title"),
                       .caption = line.get("caption"),
                       .colour_bar = !line.has("no-colorbar")};
  figure.page.bare = line.has("raw") || format == FigureFormat::npy;
  return figure;
}

void add_panel_options(CommandLine& line) {
  line.option("waveform", nullptr, "Add each shown channel's waveform above the pictures");
  line.option("waveform-height", "PERCENT", "Their share of the figure's height, from 5% to 60%");
  line.option("waveform-band", nullptr, "Show only the frequencies of --freq in them");
  line.option("waveform-freq", "LO:HI", "Show only this band in them");
  line.option("waveform-of", "NAME", "For IQ: the band's amplitude (default) or frequency");
  add_minus_option(line);
  add_label_options(line, "Draw these labels: Audacity, Raven, CSV or Hopscope's own");
}

std::optional<WaveformLook> read_waveform(const CommandLine& line) {
  WaveformLook look{.band_only = line.has("waveform-band")};
  if (const auto text = line.get("waveform-height")) {
    const auto digits = std::string_view(*text).substr(0, text->size() - (text->ends_with('%') ? 1 : 0));
    look.share =
        parse_number(digits, "--waveform-height", 100 * WaveformLook::min_share, 100 * WaveformLook::max_share) / 100;
  }
  if (const auto text = line.get("waveform-freq")) {
    Band& band = look.band.emplace(Band{-limits::max_frequency_hz, limits::max_frequency_hz});
    parse_interval(*text, Quantity::frequency, Setting{"waveform-freq"}, band.low_hz, band.high_hz, band.low_hz,
                   band.high_hz);
  }
  if (const auto name = line.get("waveform-of")) look.of_iq = parse_enum<IqTrace>(*name, "--waveform-of");
  return line.has("waveform") || line.has("waveform-of") || look != WaveformLook() ? std::optional(look) : std::nullopt;
}

PanelCommand read_panel(const CommandLine& line, const SettingsChoice& choice,
                        const std::shared_ptr<const Input>& input, const api::Call& call) {
  PanelCommand panel{.input = input,
                     .settings = settings_for(choice, line, *input, call),
                     .waveform = read_waveform(line),
                     .labels = read_label_option(line, *input),
                     .labels_path = line.get("labels").value_or(""),
                     .label_options = label_options(line)};
  const FrequencyAxis axis = input->recording->frequencies();
  if (line.has("waveform-of") && !axis.is_complex)
    throw UsageError("--waveform-of is for IQ, and the input has real samples.");
  if (const auto band = panel.waveform.value_or(WaveformLook()).band; band && !axis.meets(band->low_hz, band->high_hz))
    throw UsageError("--waveform-freq lies outside the signal.");
  if (panel.settings.appearance.clock_axis && !input->info.start)
    terminal().warn(fmt::format("'{}' has no start time, so --clock shows seconds; give one with --start-time.",
                                input->spec.name()));
  return panel;
}

void set_minus(PanelCommand& panel, std::shared_ptr<const Input> minus, const CommandLine& line,
               const api::Call& call) {
  panel.minus = std::move(minus);
  panel.is_aligned = line.has("align");
  if (!panel.is_aligned) return;

  const auto& recording = panel.input->recording;
  const Signal b = Signal::of(recording, panel.settings.channel.stacked(recording->channels()).front());
  const Signal a = PaneMinus{.input = panel.minus}.for_channel(b.channel).signal;
  const auto alignment = api::align(SignalPair::of(a, b), {0, a.length}, call);
  if (!alignment) throw UsageError("The input and --minus have no sound in common, so --align finds no delay.");
  panel.minus = std::make_shared<const Input>(api::aligned_input(*panel.minus, *alignment, b));
}

}  // namespace hopscope
