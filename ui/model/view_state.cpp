#include "ui/model/view_state.hpp"

#include <algorithm>
#include <atomic>

#include "engine/picture/hues.hpp"

namespace hopscope {

SideId new_side_id() {
  static std::atomic<std::uint64_t> last = 0;
  return SideId{++last};
}

bool ViewState::shows(const std::shared_ptr<const Recording>& recording) const {
  return recording && std::ranges::find(sides, recording, &Side::recording) != sides.end();
}

bool ViewState::shows_iq() const {
  return std::ranges::any_of(sides, [](const Side& one) { return one.input && one.recording()->is_complex(); });
}

std::optional<int> ViewState::index_of(SideId id) const {
  const auto* const found = std::ranges::find(sides, id, &Side::id);
  if (found == sides.end()) return std::nullopt;
  return found - sides.begin();
}

Settings ViewState::settings(int side_index) const {
  const Side& one = sides.at(side_index);
  return {.analysis = one.analysis, .view = view, .appearance = appearance, .channel = one.channel};
}

Box ViewState::limits() const {
  if (!has_input()) return limits_without_input;
  constexpr double far = std::numeric_limits<double>::max();
  Box box{.start_s = far, .low_hz = far, .high_hz = -far};
  for (const Side& one : sides) {
    if (!one.input || (other_ranges && one.id != side().id)) continue;
    const Recording& recording = *one.input->recording;
    box.start_s = std::min(box.start_s, static_cast<double>(recording.oldest()) / recording.rate_hz());
    box.end_s = std::max(box.end_s, one.expected_s > 0 ? one.expected_s : recording.duration_s());
    box.low_hz = std::min(box.low_hz, recording.frequencies().lowest_hz);
    box.high_hz = std::max(box.high_hz, recording.frequencies().highest_hz);
  }
  return box;
}

Signal ViewState::signal() const {
  const std::vector<Channel> channels = side().channels();
  const bool has_selected_channel = selection && std::ranges::find(channels, selection->channel) != channels.end();
  return Signal::of(side().recording(), has_selected_channel ? selection->channel : channels.front());
}

std::optional<SignalPair> ViewState::pair() const {
  if (!has_input() || shows_iq()) return std::nullopt;
  if (comparison != Comparison::off) {
    const auto first_of = [](const Side& one) { return Signal::of(one.recording(), one.channels().front()); };
    const SignalPair of_sides{first_of(sides[0]), first_of(sides[1])};
    if (!of_sides.a.same_source(of_sides.b)) return of_sides;
  }
  if (side().recording()->channels() < 2) return std::nullopt;
  return SignalPair::of_channels(side().recording());
}

void validate_hue(const ViewState& state) {
  const Recording* const other =
      state.comparison == Comparison::difference ? state.sides[0].recording().get() : nullptr;
  for (const Side& side : state.sides) {
    if (side.input) check_hue(state.appearance.hue, *side.recording(), side.analysis, other);
  }
}

void validate(const ViewState& state) {
  validate_hue(state);
  for (const Side& side : state.sides) {
    validate(side.analysis);
    if (!side.input) continue;

    check_look(state.view.scale, state.appearance, side.recording()->frequencies());
    for (const Channel channel : side.channels()) Signal::of(side.recording(), channel);
  }
  Sweep::of(state.sweep, state.side().analysis, state.rate_hz());

  // Written so that a NaN fails too.
  const Viewport& view = state.view;
  if (!(view.duration_s() > 0)) throw UsageError({Setting{"time"}, " must run from low to high."});
  if (!(view.high_hz > view.bottom_hz())) throw UsageError({Setting{"freq"}, " must run from low to high."});
  if (const auto& range = state.appearance.db; range && !(range->high > range->low)) {
    throw UsageError({Setting{"db"}, " must run from low to high."});
  }
}

}  // namespace hopscope
