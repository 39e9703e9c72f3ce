#pragma once

#include "engine/audio/input.hpp"
#include "engine/labels/label_list.hpp"
#include "engine/measure/sound_figures.hpp"

namespace hopscope {

struct MeasuredLabel {
  SharedLabel label;
  Channel channel;
  SoundFigures figures;  ///< Without the spectra.
  std::string problem;   ///< Why there are no figures: what follows the label's name in a sentence.
  /// Further frequencies by their columns' names, such as those of tracks. NaN is "no value".
  std::vector<std::pair<const char*, double>> further_hz = {};

  double further(std::string_view column) const {
    const auto found = std::ranges::find_if(further_hz, [&](const auto& one) { return one.first == column; });
    return found == further_hz.end() ? NAN : found->second;
  }
};

/// What labels are measured in, and how.
struct Measuring {
  std::shared_ptr<const Recording> recording;
  Analysis analysis;
  ChannelChoice channel;  ///< By default each label's own.
  CalibrationMap calibrations;

  static Measuring of(const Input& input, const Analysis& analysis, const ChannelChoice& channel);
  /// On all cores, in the labels' order. Throws only what no one label is to blame for.
  std::vector<MeasuredLabel> run(const Backends& backends, std::span<const LabelEntry> labels,
                                 const std::stop_token& stop, const Progress& progress = {}) const;

  bool operator==(const Measuring&) const = default;
};

/// For each label, the time since the previous one with its text began. NaN for the first. Closed gaps count.
std::vector<double> intervals_s(std::span<const LabelEntry> labels, const Input& input);

}  // namespace hopscope
