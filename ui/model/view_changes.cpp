#include "ui/model/view_changes.hpp"

#include <algorithm>

#include "engine/base/limits.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

/// Call after the inputs have changed. A view of everything stays one, and any other stays inside the limits.
void follow_limits(ViewState& state, const Box& before) {
  const Box after = state.limits();
  Viewport& view = state.view;
  if (view.start_s == before.start_s && view.end_s == before.end_s) {
    view.start_s = after.start_s;
    view.end_s = after.end_s;
  }
  if (view.low_hz == before.low_hz && (after.low_hz < view.high_hz || view.high_hz == before.high_hz))
    view.low_hz = after.low_hz;
  if (view.high_hz == before.high_hz && view.bottom_hz() < after.high_hz) view.high_hz = after.high_hz;
  view = view.slid_inside(after);
}

/// A range of levels means nothing for a difference, nor the other way round.
void arrange(ViewState& state, Comparison comparison) {
  if ((state.comparison == Comparison::difference) != (comparison == Comparison::difference))
    state.appearance.db.reset();
  state.comparison = comparison;
  if (comparison == Comparison::difference) state.appearance.hue = Hue::level;
  if (comparison != Comparison::beside) state.other_ranges.reset();
}

void resize(Side& side, int size) {
  const std::int64_t hop = side.analysis.hop;
  side.analysis = side.analysis.resized(size);
  if (!side.keeps_overlap) side.analysis.hop = hop;
}

/// A file, as opposed to a generated signal, a capture, or the same sound once more. A timeline keeps the size that its
/// summaries are likeliest to have.
bool is_new_recording(const Side& side, const Input& input) {
  if (input.spec.path.empty() || input.spec.timeline) return false;
  return !side.input || (side.input->spec.path != input.spec.path && !side.input->spec.is_live());
}

void forget_lesson_settings(ViewState& state) {
  Side& side = state.side();
  if (state.comparison != Comparison::off || !side.has_lesson_settings) return;
  side = {.id = side.id, .input = side.input};
  state.appearance = {};
}

/// What was chosen for sound would refuse a radio's recording.
void drop_what_is_for_sound(ViewState& state, Side& side) {
  const TrackLook tracks = state.appearance.tracks;
  suit_to_iq(state.view.scale, state.appearance);
  if (side.input && side.recording()->is_complex()) state.appearance.tracks = tracks;
  if (state.other_ranges) state.other_ranges->view.scale = state.view.scale;
  state.hearing = Hearing::plain;
  if (side.last_preset && side.last_preset->preset.built_in) {
    if (side.preset() != nullptr) side.size_origin = SizeOrigin::automatic;
    side.last_preset.reset();
  }
}

void show_all_channels(Side& side) {
  side.channel = {};
  side.is_channel_automatic = false;
}

/// Moves a time from one axis to another of the same files, with their gaps closed or not.
void follow_gaps(ViewState& state, const Timeline& before, const Timeline& after) {
  const auto move = [&](double& start_s, double& end_s) {
    // An end that lies on a seam belongs to the sound before it.
    const double inwards_s = std::min(0.25 / before.rate_hz(), (end_s - start_s) / 2);
    const double moved_start_s = after.seconds_at(before.clock_s(start_s));
    end_s = std::max(moved_start_s, after.seconds_at(before.clock_s(end_s - inwards_s) + inwards_s));
    start_s = moved_start_s;
  };
  const double length_s = state.view.duration_s();
  move(state.view.start_s, state.view.end_s);
  if (state.view.duration_s() <= 0) state.view.end_s += std::min(length_s, after.end_s(0));  // It showed only a gap.
  if (state.selection) move(state.selection->box.start_s, state.selection->box.end_s);
  state.cursor.seconds = after.seconds_at(before.clock_s(state.cursor.seconds));
}

}  // namespace

void replace_input(ViewState& state, int side_index, const Input& input, double expected_s) {
  const Box before = state.limits();
  Side& side = state.sides.at(side_index);
  if (!side.input || side.recording()->channels() != input.recording->channels()) show_all_channels(side);
  if (input.recording->is_complex()) drop_what_is_for_sound(state, side);
  side.input = std::make_shared<const Input>(input);
  side.expected_s = expected_s;
  follow_limits(state, before);
  state.selection.reset();
}

void show_input(ViewState& state, int side_index, const Input& input, const std::optional<SettingsChoice>& choice,
                double expected_s) {
  forget_lesson_settings(state);
  Side& side = state.sides.at(side_index);
  const bool is_new = is_new_recording(side, input);
  const bool is_saved_capture = side.input && side.input->spec.is_live();
  const bool had_timeline = side.input && side.input->spec.timeline;
  replace_input(state, side_index, input, expected_s);
  show_all_channels(side);
  state.hearing = Hearing::plain;
  const bool is_looked_at = state.comparison == Comparison::off && !input.spec.path.empty() && !is_saved_capture;
  side.open_choices = {.band = is_looked_at, .channel = is_looked_at};
  if (state.comparison == Comparison::off) {
    if (input.spec.timeline && side.size_origin != SizeOrigin::chosen && !had_timeline) resize(side, Analysis().size);
    if (side.size_origin != SizeOrigin::chosen) side.size_origin = is_new ? SizeOrigin::awaited : SizeOrigin::automatic;
    state.view = {state.limits(), state.view.scale};
    state.cursor = {};
    // One's own preset may be for sound too, and is not applied to IQ unasked.
    if (side.preset() != nullptr && !state.shows_iq()) apply_preset(state, Preset(*side.preset()));
  }
  if (state.other_ranges && side_index == state.active) state.view = {state.limits(), state.view.scale};
  if (!choice) return;

  const Settings chosen = choice->resolve(*input.recording);
  side.analysis = chosen.analysis;
  side.channel = chosen.channel;
  side.keeps_overlap = choice->words.contains("overlap");
  side.open_choices.band &= !choice->preset && !choice->words.contains("freq");
  side.open_choices.channel &= !choice->words.contains("channel");
  if (choice->preset)
    side.last_preset = {*choice->preset, SettingsChoice{.preset = choice->preset}.resolve(*input.recording).analysis};
  if (choice->gives_size()) side.size_origin = chosen.awaits_best_size ? SizeOrigin::awaited : SizeOrigin::chosen;
  state.appearance = chosen.appearance;
  state.view = chosen.view;
  if (!choice->words.contains("time") || state.view.duration_s() <= 0) state.view.end_s = state.limits().end_s;
}

void restore_view(ViewState& state, const SettingWords& words) {
  if (state.comparison != Comparison::off) return;
  try {
    ViewState next = state;
    show_input(next, 0, *state.side().input, SettingsChoice{.words = words}, state.side().expected_s);
    next.view = next.view.slid_inside(next.limits());
    next.side().keeps_overlap = true;
    next.side().open_choices.band = false;
    // The size is this file's own, and says nothing about the next.
    if (state.side().size_origin != SizeOrigin::chosen) next.side().size_origin = SizeOrigin::automatic;
    if (const Preset* preset = state.side().preset(); preset != nullptr && !state.shows_iq())
      apply_preset(next, *preset);
    validate(next);
    state = next;
  } catch (const UsageError&) {
    return;  // The file has changed, and opens as a new one would.
  }
}

void keep_view(ViewState& state, const ViewState& before) {
  if (!before.has_input() || before.shows_iq() != state.shows_iq()) return;
  Side& side = state.side();
  side.size_origin = before.side().size_origin;
  side.open_choices.band = false;
  if (side.recording()->channels() == before.side().recording()->channels() && !before.side().is_channel_automatic) {
    side.channel = before.side().channel;
    side.open_choices.channel = false;
  }

  const Viewport of_preset = std::exchange(state.view, before.view);
  if (side.preset() != nullptr && side.recording()->rate_hz() != before.rate_hz()) {
    state.view.low_hz = of_preset.low_hz;
    state.view.high_hz = of_preset.high_hz;
  }

  const bool changes_gaps = side.input->spec.has_other_gaps_than(before.side().input->spec);
  const bool is_same_sound =
      side.input->identity == before.side().input->identity && side.recording()->rate_hz() == before.rate_hz();
  if (is_same_sound || changes_gaps) {
    state.selection = before.selection;
    state.cursor = before.cursor;
  }
  if (changes_gaps) follow_gaps(state, *timeline_of(*before.side().input), *timeline_of(*side.input));
  follow_limits(state, changes_gaps ? state.limits() : before.limits());
}

void update_input(ViewState& state, const std::shared_ptr<const Recording>& recording, const Input& input,
                  double expected_s) {
  const Box before = state.limits();
  for (Side& side : state.sides) {
    if (side.recording() != recording) continue;
    Input grown = input;
    if (!side.input->spec.takes_noted_calibration) grown.spec.calibration = side.input->spec.calibration;
    grown.spec.takes_noted_calibration = side.input->spec.takes_noted_calibration;
    side.input = std::make_shared<const Input>(std::move(grown));
    side.expected_s = expected_s;
  }

  // A live view scrolls by itself, and must not widen with the history.
  const bool is_capturing = input.spec.is_live() && input.recording->is_growing();
  if (!is_capturing) follow_limits(state, before);
  if (input.recording != recording) state.selection.reset();
}

void set_calibration(ViewState& state, const std::shared_ptr<const Recording>& recording,
                     const SharedCalibration& calibration) {
  for (Side& side : state.sides) {
    if (side.recording() != recording) continue;
    Input input = *side.input;
    input.spec.calibration = calibration;
    input.spec.takes_noted_calibration = false;
    side.input = std::make_shared<const Input>(std::move(input));
    state.appearance.db.reset();
  }
}

void close_inputs(ViewState& state) {
  const Side& last = state.side();
  state.sides = {
      Side{.analysis = last.analysis,
           .size_origin = last.size_origin == SizeOrigin::chosen ? SizeOrigin::chosen : SizeOrigin::automatic,
           .has_lesson_settings = last.has_lesson_settings,
           .last_preset = last.last_preset},
      Side()};
  state.active = 0;
  state.hearing = Hearing::plain;
  arrange(state, Comparison::off);
  forget_lesson_settings(state);
  state.sweep.clear();
  state.view = {state.limits(), state.view.scale};
  state.selection.reset();
}

void drop_recording(ViewState& state, const std::shared_ptr<const Recording>& recording) {
  for (const int index : {0, 1}) {
    const Side& side = state.sides.at(index);
    if (!side.input || side.recording() == recording) continue;
    activate_side(state, index);
    return end_comparison(state);
  }
  close_inputs(state);
}

void set_size(ViewState& state, int size) {
  resize(state.side(), size);
  state.side().size_origin = SizeOrigin::chosen;
}

void adopt_best_size(ViewState& state, std::optional<int> size) {
  for (Side& side : state.sides) {
    if (side.size_origin != SizeOrigin::awaited) continue;
    side.size_origin = SizeOrigin::automatic;
    if (!size) continue;

    int allowed = *size;
    while (allowed < side.analysis.size && !suits_its_method(side.analysis.resized(allowed))) allowed *= 2;
    resize(side, allowed);
  }
}

void set_hop(ViewState& state, std::int64_t hop, bool keeps_overlap) {
  state.side().analysis.hop = std::min(hop, limits::max_hop);
  state.side().keeps_overlap = keeps_overlap;
}

void set_channel(ViewState& state, const ChannelChoice& channel) {
  state.side().channel = channel;
  state.side().is_channel_automatic = false;
  state.side().open_choices.channel = false;
  state.selection.reset();
}

void apply_preset(ViewState& state, const Preset& preset) {
  if (!state.has_input()) return;
  const Settings settings = SettingsChoice{.preset = preset}.resolve(*state.side().recording());
  state.side().analysis = settings.analysis;
  state.side().last_preset = {preset, settings.analysis};
  state.side().open_choices.band = false;
  state.side().keeps_overlap = true;
  state.side().size_origin = SizeOrigin::chosen;

  // Built-in presets leave the look alone, except that one with a look of its own brings that, and takes it away again.
  Appearance& look = state.appearance;
  if (!preset.built_in) {
    look = settings.appearance;
  } else if (settings.appearance.auto_span_db || look.auto_span_db) {
    look.colormap = settings.appearance.colormap;
    look.db.reset();
    look.auto_span_db = settings.appearance.auto_span_db;
    look.tilt_db = settings.appearance.tilt_db;
  }
  state.view.scale = settings.view.scale;
  state.view.low_hz = settings.view.low_hz;
  state.view.high_hz = settings.view.high_hz;
}

void drop_preset(ViewState& state) {
  Side& side = state.side();
  side.analysis = {};
  side.last_preset.reset();
  side.size_origin = SizeOrigin::awaited;
  state.appearance = {.tracks = state.appearance.tracks};
  state.view = {{state.view.start_s, state.view.end_s, state.limits().low_hz, state.limits().high_hz}};
}

void edit_appearance(ViewState& state, const std::function<void(Appearance&)>& edit) {
  const bool subtracted = state.appearance.subtract_background;
  edit(state.appearance);
  if (state.appearance.subtract_background == subtracted) return;
  state.appearance.db.reset();
  if (state.other_ranges) state.other_ranges->db.reset();
}

void set_smooth(ViewState& state, bool smooth) {
  state.appearance.interpolation = smooth ? std::nullopt : std::optional(Interpolation::none);
}

void set_waveform_share(ViewState& state, double share) {
  state.waveform.share = std::clamp(std::round(share * 1000) / 1000, WaveformLook::min_share, WaveformLook::max_share);
}

void select_box(ViewState& state, const std::optional<Selection>& selection) { state.selection = selection; }

void place_cursor(ViewState& state, const Cursor& cursor) {
  state.selection.reset();
  state.cursor = cursor;
}

void toggle_comparison(ViewState& state) {
  if (!state.has_input()) return;
  if (state.comparison == Comparison::beside) return end_comparison(state);

  if (state.comparison == Comparison::off) {
    // The side that the user was working on goes on as B, and A is its copy.
    state.sides[1] = state.sides[0];
    state.sides[0].id = new_side_id();
    state.active = 1;
    state.sweep.clear();
  }
  arrange(state, Comparison::beside);
}

void end_comparison(ViewState& state) {
  if (state.comparison == Comparison::off) return;
  const Box before = state.limits();
  state.sides = {state.side(), Side()};
  state.active = 0;
  arrange(state, Comparison::off);
  follow_limits(state, before);
}

void flip_sides(ViewState& state) {
  if (state.comparison == Comparison::off) return;
  arrange(state, Comparison::flipped);
  state.active = 1 - state.active;
}

void show_sides(ViewState& state, Comparison way) {
  if (state.comparison != Comparison::off) arrange(state, way);
}

void activate_side(ViewState& state, int side_index) {
  if (std::exchange(state.active, side_index) == side_index || !state.other_ranges) return;
  std::swap(state.view, state.other_ranges->view);
  std::swap(state.appearance.db, state.other_ranges->db);
  state.selection.reset();
}

void set_own_ranges(ViewState& state, bool own) {
  if (state.comparison == Comparison::off || own == state.other_ranges.has_value()) return;
  const Box before = state.limits();
  if (!own) {
    state.other_ranges.reset();
    return follow_limits(state, before);
  }

  arrange(state, Comparison::beside);
  state.other_ranges = {state.view, state.appearance.db};
  const auto selection = state.selection;
  for (int turn = 0; turn < 2; ++turn) {  // Each side's view shrinks to its own recording.
    follow_limits(state, before);
    activate_side(state, 1 - state.active);
  }
  state.selection = selection;
}

void set_sweep(ViewState& state, const std::vector<SweepAxis>& axes) {
  if (!axes.empty()) end_comparison(state);
  state.sweep = axes;
}

}  // namespace hopscope
