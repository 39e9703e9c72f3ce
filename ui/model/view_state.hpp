#pragma once

#include <array>

#include "engine/audio/input.hpp"
#include "engine/cross/alignment.hpp"
#include "engine/labels/label_list.hpp"
#include "engine/listen/demodulator.hpp"
#include "engine/settings/presets.hpp"
#include "engine/settings/sweep.hpp"
#include "ui/figure/scene.hpp"

namespace hopscope {

/// Names a side for as long as it exists, whether it is then called A or B. Work that takes time delivers to this.
enum class SideId : std::uint64_t {};
SideId new_side_id();

enum class SizeOrigin {
  automatic,  ///< The next file that is opened gets its own best size.
  awaited,    ///< The size is a stand-in, until the best one has been found.
  chosen,     ///< By the user, so it stays.
};

/// What is still to be chosen for a recording that has just been opened, once its first picture is there.
struct OpenChoices {
  bool band = false;
  bool channel = false;
  bool operator==(const OpenChoices&) const = default;
};

/// A preset, with the analysis that it came to.
struct AppliedPreset {
  Preset preset;
  Analysis analysis;
  bool operator==(const AppliedPreset&) const = default;
};

/// One half of a comparison, or all there is.
struct Side {
  SideId id = new_side_id();
  std::shared_ptr<const Input> input;  ///< Null while nothing is open.
  Analysis analysis;
  ChannelChoice channel;
  bool keeps_overlap = false;  ///< A new size then scales the hop.
  SizeOrigin size_origin = SizeOrigin::automatic;
  double expected_s = 0;  ///< While the input is still arriving: how long it may turn out to be.
  OpenChoices open_choices = {};
  /// The channel was chosen for the user, to stand for two that look alike. Both are still heard.
  bool is_channel_automatic = false;
  bool has_lesson_settings = false;  ///< They end with the lesson's signal.
  std::optional<AppliedPreset> last_preset = std::nullopt;

  /// It holds, for the next recording too, until the analysis is changed. Null for none.
  const Preset* preset() const {
    return last_preset && last_preset->analysis == analysis ? &last_preset->preset : nullptr;
  }

  /// Null while nothing is open.
  std::shared_ptr<const Recording> recording() const { return input ? input->recording : nullptr; }
  /// The channels that its pane stacks.
  std::vector<Channel> channels() const { return channel.stacked(input ? input->recording->channels() : 1); }
  bool operator==(const Side&) const = default;
};

enum class Comparison { off, beside, flipped, difference };

/// What playing does to the sound. All but the first go through the STFT and back.
enum class Hearing { plain, transformed, without_box, without_labels };

/// Side A, with the delay and the gain that bring it nearest to B.
struct AlignedSide {
  SignalPair pair;  ///< That it was judged on.
  Alignment alignment;
  std::shared_ptr<const Input> input;

  bool operator==(const AlignedSide&) const = default;
};

struct Selection {
  Box box;
  Channel channel;
  std::optional<LabelId> label;  ///< The label that it stands for.
  /// That label has just been made. It has no handles until it is chosen, so the next drag cannot change it.
  bool is_fresh_label = false;

  bool operator==(const Selection&) const = default;
};

/// Where playing starts, and where a point label goes.
struct Cursor {
  double seconds = 0;
  std::optional<double> hz;

  bool operator==(const Cursor&) const = default;
};

/// All that the window shows, as one value. view_changes.hpp has the ways in which it changes.
struct ViewState {
  static constexpr double rate_without_input_hz = 48000;
  static constexpr Box limits_without_input{.end_s = 1, .high_hz = rate_without_input_hz / 2};

  std::array<Side, 2> sides;  ///< A and B. B has no input unless they are compared.
  int active = 0;             ///< The side that the controls change.
  Comparison comparison = Comparison::off;
  std::vector<SweepAxis> sweep;  ///< Never during a comparison.
  bool shows_waveform = false;
  WaveformLook waveform;
  Viewport view{limits_without_input};
  Appearance appearance;
  /// Set while sides that stand beside each other have their own ranges: those of the side that is not active.
  std::optional<OwnRanges> other_ranges;
  std::optional<Selection> selection;
  Cursor cursor;
  Hearing hearing = Hearing::plain;
  Demodulation demodulation = Demodulation::am;  ///< How IQ is heard.
  /// What a difference subtracts in place of A. It ends when the pair changes.
  std::optional<AlignedSide> aligned;

  Side& side() { return sides.at(active); }
  const Side& side() const { return sides.at(active); }
  bool has_input() const { return side().input != nullptr; }
  bool shows(const std::shared_ptr<const Recording>& recording) const;
  /// On either side.
  bool shows_iq() const;
  bool shows_no_iq() const { return !shows_iq(); }
  /// In `sides`.
  std::optional<int> index_of(SideId id) const;

  Settings settings(int side_index) const;
  Settings settings() const { return settings(active); }
  /// Of the active side.
  double rate_hz() const { return has_input() ? side().recording()->rate_hz() : rate_without_input_hz; }
  FrequencyAxis frequencies() const {
    return has_input() ? side().recording()->frequencies() : FrequencyAxis::of_real(rate_without_input_hz);
  }
  SharedCalibration calibration() const { return has_input() ? side().input->spec.calibration : nullptr; }
  /// All that can be viewed: on either side, or on the active one if it has its own ranges.
  Box limits() const;
  /// The active side in the selection's channel, or else in its first. It needs an input.
  Signal signal() const;
  /// The first channel of each side, where those differ; or else the first two channels, if there are two.
  std::optional<SignalPair> pair() const;
  std::optional<LabelId> chosen_label() const { return selection ? selection->label : std::nullopt; }

  bool operator==(const ViewState&) const = default;
};

/// Throws UsageError unless a scene can be made of this state.
void validate(const ViewState& state);
/// The part of that which concerns what the picture is coloured by.
void validate_hue(const ViewState& state);

}  // namespace hopscope
