#include "ui/model/hearing.hpp"

#include "engine/cross/shifted.hpp"
#include "engine/inverse/resynthesis.hpp"
#include "ui/model/excerpt.hpp"

namespace hopscope {
namespace {

bool hears_difference(const ViewState& state) { return state.aligned && state.comparison == Comparison::difference; }

/// Unless the user has chosen one, all.
std::vector<Channel> channels_to_save(const Side& side) {
  return (side.is_channel_automatic ? ChannelChoice() : side.channel).searched(side.recording()->channels());
}

/// Makes the excerpt one of B less A, for these channels of B.
void take_difference(Excerpt& excerpt, const ViewState& state, const std::vector<Channel>& channels) {
  const PaneMinus minus{.input = state.aligned.value().input, .channel = state.sides[0].channel};
  std::vector<Signal> of_a;
  of_a.reserve(channels.size());
  for (const Channel channel : channels) of_a.push_back(minus.for_channel(channel).signal);
  excerpt.channels = all_channels_of(difference_of(Signal::of_each(state.sides[1].recording(), channels), of_a));
  if (!state.selection) excerpt.samples.end = excerpt.channels.front().length;
  excerpt.samples = excerpt.samples.within({0, excerpt.channels.front().length});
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

Excerpt masked(Excerpt excerpt, const ViewState& state, const LabelList& labels, double from_s) {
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

}  // namespace

bool is_heard_changed(const ViewState& state) {
  return state.hearing != Hearing::plain || hears_difference(state) || state.frequencies().is_complex;
}

Excerpt as_heard(Excerpt excerpt, const ViewState& state, const LabelList& labels, double from_s) {
  if (hears_difference(state)) {
    std::vector<Channel> channels = state.sides[1].channels();
    channels.resize(std::min<std::size_t>(channels.size(), 2));  // For the two loudspeakers.
    take_difference(excerpt, state, channels);
  }
  return masked(excerpt, state, labels, from_s);
}

Excerpt heard_for_saving(const ViewState& state, const LabelList& labels) {
  Excerpt excerpt = excerpt_of(state, 0);
  if (hears_difference(state)) {
    take_difference(excerpt, state, channels_to_save(state.sides[1]));
  } else {
    excerpt.channels = Signal::of_each(state.signal().unscaled().recording, channels_to_save(state.side()));
  }
  return masked(excerpt, state, labels, 0);
}

}  // namespace hopscope
