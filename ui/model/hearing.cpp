#include "ui/model/hearing.hpp"

#include "engine/cross/shifted.hpp"
#include "engine/inverse/resynthesis.hpp"
#include "ui/model/excerpt.hpp"

namespace hopscope {
namespace {

bool hears_difference(const ViewState& state) { return state.aligned && state.comparison == Comparison::difference; }

std::vector<Signal> difference_channels(const ViewState& state) {
  const PaneMinus minus{.input = state.aligned.value().input, .channel = state.sides[0].channel};
  std::vector<Signal> of_b;
  std::vector<Signal> of_a;
  for (const Channel channel : state.sides[1].channels()) {
    if (of_b.size() == 2) break;
    of_b.push_back(Signal::of(state.sides[1].recording(), channel));
    of_a.push_back(minus.for_channel(channel).signal);
  }
  return all_channels_of(difference_of(of_b, of_a));
}

/// Those with the chosen label's name, or else all. A label without a band takes every frequency.
std::vector<Box> boxes_of_labels(const ViewState& state, const LabelList& labels) {
  const auto chosen = std::ranges::find(labels.entries, state.chosen_label(), &LabelEntry::id);
  std::vector<Box> boxes;
  for (const auto& [id, label] : labels.entries) {
    if (label->end_s <= label->start_s || (chosen != labels.entries.end() && label->text != chosen->label->text))
      continue;
    boxes.push_back(label->box(state.frequencies()));
  }
  return boxes;
}

}  // namespace

bool is_heard_changed(const ViewState& state) { return state.hearing != Hearing::plain || hears_difference(state); }

Excerpt as_heard(Excerpt excerpt, const ViewState& state, const LabelList& labels, double from_s) {
  if (hears_difference(state)) {
    excerpt.channels = difference_channels(state);
    if (!state.selection) excerpt.samples.end = excerpt.channels.front().length;
    excerpt.samples = excerpt.samples.within({0, excerpt.channels.front().length});
  }
  if (state.hearing == Hearing::plain) return excerpt;

  Mask mask;
  if (state.hearing == Hearing::transformed) {
    if (excerpt.band) mask.kept = {{0, state.limits().end_s, excerpt.band->low_hz, excerpt.band->high_hz}};
  } else {
    if (state.hearing == Hearing::without_labels) mask.removed = boxes_of_labels(state, labels);
    if (state.hearing == Hearing::without_box && state.selection) mask.removed = {state.selection->box};
    const Signal& first = excerpt.channels.front();
    excerpt.samples = first.samples_between(from_s, first.duration_s());
  }
  excerpt.band.reset();
  excerpt.channels = all_channels_of(resynthesised(excerpt.channels, state.side().analysis.plain(), mask));
  return excerpt;
}

}  // namespace hopscope
