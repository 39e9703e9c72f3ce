#pragma once

#include "engine/labels/exchange.hpp"
#include "engine/platform/paths.hpp"
#include "ui/figure/export.hpp"

namespace hopscope {

/// One view of one input, in the terms of the command line.
struct PanelCommand {
  std::shared_ptr<const Input> input;
  Settings settings;
  std::vector<SweepAxis> sweep = {};
  std::optional<WaveformLook> waveform = std::nullopt;
  LabelSnapshot labels = nullptr;
  std::filesystem::path labels_path = {};
  std::vector<std::string> label_options = {};  ///< The words that say how to read them.
  std::shared_ptr<const Input> minus = nullptr;
  /// In place of `minus`, for a difference that no option describes, such as that of two analyses.
  std::optional<PaneMinus> other_minus = std::nullopt;
  std::string words = {};  ///< The user's own, over it. They show only in a figure of several panels.

  bool is_aligned = false;   ///< `minus` has been given the input's delay and gain.
  bool has_own_bar = false;  ///< If any panel has, each keeps its own range of colours.

  Scene scene() const;
  bool is_difference() const { return minus || other_minus; }
  /// Whether both show the same, whatever is written over them.
  bool shows_same_as(const PanelCommand& other) const;
};

enum class Arrangement { row, column };
template <>
struct EnumNames<Arrangement> {
  static constexpr std::array names{"row", "column"};
};

/// A figure: of one panel as `hopscope render` makes it, or of several as `hopscope figure` does.
struct FigureCommand {
  static constexpr std::size_t most_panels = 12;

  std::vector<PanelCommand> panels;
  Page page = {};
  Arrangement arrangement = Arrangement::row;
  std::optional<std::string> title = std::nullopt;
  std::optional<std::string> caption = std::nullopt;
  bool colour_bar = true;

  /// Several panels are lettered, and take the first one's colours and tracks. Throws UsageError where they cannot
  /// stand together.
  Scene scene() const;

  /// No line describes sound that is not in a file, or a difference other than that from a file.
  bool has_line() const;
  /// The line that makes this figure again, quoted for a POSIX shell.
  std::string line(const std::filesystem::path& output, InputSpec::Paths paths = InputSpec::Paths::absolute) const;

  /// Throws FileError where the output is one of the files that the figure is made from.
  void refuse_overwriting_inputs(const std::filesystem::path& output) const;
};

}  // namespace hopscope
