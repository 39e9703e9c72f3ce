#include "ui/model/workspace.hpp"

namespace hopscope {
namespace {

Aspects differences(const ViewState& a, const ViewState& b) {
  Aspects aspects;
  const auto note = [&](Aspect aspect, bool differs) { aspects.setFlag(aspect, aspects.testFlag(aspect) || differs); };
  for (std::size_t index = 0; index < a.sides.size(); ++index) {
    const Side& one = a.sides.at(index);
    const Side& other = b.sides.at(index);
    note(Aspect::recording, one.recording() != other.recording());
    note(Aspect::input, one.input != other.input || one.expected_s != other.expected_s);
    note(Aspect::analysis, one.analysis != other.analysis || one.channel != other.channel ||
                               one.keeps_overlap != other.keeps_overlap || one.size_origin != other.size_origin ||
                               one.open_choices != other.open_choices || one.last_preset != other.last_preset ||
                               one.is_channel_automatic != other.is_channel_automatic);
    note(Aspect::arrangement, one.id != other.id);
  }
  note(Aspect::arrangement, a.active != b.active || a.comparison != b.comparison || a.sweep != b.sweep ||
                                a.shows_waveform != b.shows_waveform ||
                                a.other_ranges.has_value() != b.other_ranges.has_value());
  note(Aspect::view, a.view != b.view || a.other_ranges != b.other_ranges);
  note(Aspect::appearance, a.appearance != b.appearance || a.waveform != b.waveform || a.hearing != b.hearing ||
                               a.demodulation != b.demodulation);
  note(Aspect::arrangement, a.aligned != b.aligned);
  note(Aspect::selection, a.selection != b.selection);
  note(Aspect::cursor, a.cursor != b.cursor);
  return aspects;
}

/// A recording opens whatever the one before it was coloured by.
void drop_unfit_hue(ViewState& state) {
  try {
    validate_hue(state);
  } catch (const UsageError&) {
    state.appearance.hue = Hue::level;
  }
}

/// IQ's waveform is that of the selected band, or else of the one in view.
void tune_waveform(ViewState& state) {
  state.waveform.band.reset();
  if (!state.shows_waveform || !state.shows_iq() || !state.selection) return;
  const Box& box = state.selection->box;
  if (box.low_hz < box.high_hz) state.waveform.band = {box.low_hz, box.high_hz};
}

bool shows_level_difference(const ViewState& state) {
  return state.comparison == Comparison::difference && state.appearance.hue == Hue::level;
}

/// Ends a sweep whose lengths do not suit the rate, and returns why.
std::exception_ptr drop_unfit_sweep(ViewState& state) {
  try {
    Sweep::of(state.sweep, state.side().analysis, state.rate_hz());
    return nullptr;
  } catch (const UsageError&) {
    state.sweep.clear();
    return std::current_exception();
  }
}

}  // namespace

void Workspace::commit(ViewState next) {
  const bool has_new_recording = next.side().recording() != state_.side().recording();
  const std::exception_ptr sweep_problem = has_new_recording ? drop_unfit_sweep(next) : nullptr;
  if (has_new_recording || next.comparison != state_.comparison) drop_unfit_hue(next);
  // A range of levels means nothing for a difference, nor the other way round.
  if (next.comparison == state_.comparison && shows_level_difference(next) != shows_level_difference(state_))
    next.appearance.db.reset();
  validate(next);
  tune_waveform(next);
  if (next.aligned && (next.comparison == Comparison::off || next.aligned->pair != next.pair())) next.aligned.reset();

  const Aspects aspects = differences(state_, next);
  state_ = std::move(next);
  if (aspects != Aspects()) Q_EMIT changed(aspects);
  if (sweep_problem)
    messages_.warn(
        tr("The grid of settings does not suit this recording, and has ended. %1").arg(sentence_for(sweep_problem)));
}

bool Workspace::attempt(const std::function<void(ViewState&)>& edit) {
  try {
    ViewState next = state_;
    edit(next);
    const bool changes_settings = differences(state_, next).testAnyFlags(scene_aspects & ~Aspects(Aspect::view));
    commit(std::move(next));
    if (changes_settings) messages_.retract(std::exchange(refusal_, {}));
    return true;
  } catch (const UsageError&) {
    messages_.retract(std::exchange(refusal_, sentence_for(std::current_exception())));
    messages_.warn(refusal_);
    Q_EMIT changed(Aspect::refusal);
    return false;
  }
}

void Workspace::on_change(Aspects aspects, const QObject* receiver, const std::function<void()>& slot) const {
  connect(this, &Workspace::changed, receiver, [aspects, slot](Aspects changed_aspects) {
    if (changed_aspects.testAnyFlags(aspects)) slot();
  });
}

}  // namespace hopscope
