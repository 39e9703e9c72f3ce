#pragma once

#include "ui/figure/export.hpp"

namespace hopscope {

/// For --labels, in place of a file: those that are stored with the input.
constexpr const char* saved_labels_word = "saved";

/// One figure of one input, in the terms of `hopscope render`.
struct RenderCommand {
  std::shared_ptr<const Input> input;
  Settings settings;
  std::vector<SweepAxis> sweep;
  Page page;
  std::optional<WaveformLook> waveform;
  std::optional<std::string> title;
  LabelSnapshot labels;
  std::filesystem::path labels_path;
  std::vector<std::string> label_options;  ///< The words that say how to read them.
  std::shared_ptr<const Input> minus = nullptr;
  std::optional<std::string> caption = std::nullopt;
  bool colour_bar = true;

  Scene scene() const;
  /// The line that makes this figure again, quoted for a POSIX shell.
  std::string line(const std::filesystem::path& output, InputSpec::Paths paths = InputSpec::Paths::absolute) const;
};

/// What an export needs.
struct ExportPlan {
  RenderCommand command;
  Scene scene;

  /// No command line describes a comparison other than the difference from a file, or sound that is not in a file.
  bool has_command() const {
    const Pane& pane = scene.panes.front();
    if (pane.minus &&
        (!pane.minus->input->spec.is_file() || pane.minus->input->spec.raw || pane.minus->channel != ChannelChoice()))
      return false;
    return !pane.caption_has_settings && !command.input->spec.is_live();
  }
};

/// A word as a POSIX shell must see it to pass it on unchanged.
std::string shell_quoted(std::string_view word);

}  // namespace hopscope
