#include "ui/figure/render_command.hpp"

#include <fmt/core.h>

#include <cctype>

#include "engine/timeline/places.hpp"

namespace hopscope {

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return (c < 128 && std::isalnum(c) != 0) ||
           std::string_view("-_.,:/=+%@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);

  // A name that is not UTF-8 would not survive the clipboard or a PNG, so printf spells its bytes out.
  const bool is_text = QString::fromUtf8(QByteArrayView(word)).toStdString() == word;
  std::string quoted = "'";
  for (const char c : word) {
    const auto byte = static_cast<unsigned char>(c);
    if (!is_text && byte >= 128) {
      quoted += fmt::format(R"sh('"$(printf '\{:o}')"')sh", byte);
    } else {
      quoted += c == '\'' ? "'\\''" : std::string(1, c);
    }
  }
  return quoted + "'";
}

Scene RenderCommand::scene() const {
  Scene scene = Scene::of(input, settings, sweep, labels);
  if (minus) {
    for (Pane& pane : scene.panes) pane.minus = PaneMinus::matching(minus, pane.analysis, input->recording->rate_hz());
    scene.title += " − " + title_of(*minus);
  }
  if (waveform) scene.add_waveforms(*waveform);
  if (title) scene.title = *title;
  scene.caption = caption;
  scene.has_colour_bar = colour_bar;
  return scene;
}

std::string RenderCommand::line(const std::filesystem::path& output, InputSpec::Paths paths) const {
  std::vector<std::string> words = input->spec.arguments(paths);
  const auto add = [&](const std::vector<std::string>& more) { words.insert(words.end(), more.begin(), more.end()); };
  add(to_arguments(to_words(settings, input->recording->rate_hz(), input->recording->duration_s())));
  if (minus) add({"--minus", path_argument(minus->spec.path, paths)});
  for (const auto& axis : sweep) add({"--sweep", axis.text()});
  add({"--width", std::to_string(page.pixels.width()), "--height", std::to_string(page.pixels.height())});
  if (page.dpi != Page().dpi) add({"--dpi", fmt::format("{}", page.dpi)});
  if (page.theme != Page().theme) add({"--theme", name_of(page.theme)});
  if (page.bare) add({"--raw"});
  if (waveform) add({"--waveform"});
  if (waveform && waveform->share) add({"--waveform-height", fmt::format("{:g}%", 100 * *waveform->share)});
  if (waveform && waveform->band_only) add({"--waveform-band"});
  if (title) add({"--title", *title});
  if (caption) add({"--caption", *caption});
  if (!colour_bar) add({"--no-colorbar"});
  if (page.font_pt) add({"--font-size", fmt::format("{}", *page.font_pt)});
  if (labels && !labels->entries.empty() && !labels_path.empty()) {
    add({"--labels", labels_path == saved_labels_word ? labels_path.string() : path_argument(labels_path, paths)});
    add(label_options);
    const auto is_rejected = [](const LabelEntry& entry) { return entry.label->verdict == Verdict::rejected; };
    if (std::ranges::any_of(labels->entries, is_rejected)) add({"--rejected"});
  }
  add({"-o", output.filename().string()});
  std::string line = "hopscope render";
  for (const auto& word : words) line += ' ' + shell_quoted(word);
  return line;
}

}  // namespace hopscope
