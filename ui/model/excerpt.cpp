#include "ui/model/excerpt.hpp"
#include <cmath>

#include "engine/scan/box_in_signal.hpp"

namespace hopscope {

Excerpt excerpt_of(const ViewState& state, double from_s) {
  const auto& recording = state.side().input->recording;
  Excerpt excerpt;
  const ChannelChoice heard = state.side().is_channel_automatic ? ChannelChoice() : state.side().channel;
  excerpt.channels = Signal::of_each(recording, heard.stacked(recording->channels()));

  const double rate_hz = recording->rate_hz();
  excerpt.samples = {std::llround(from_s * rate_hz), recording->length()};
  if (const auto& selection = state.selection) {
    const Box& box = selection->box;
    excerpt.samples.begin = std::llround(box.start_s * rate_hz);
    if (box.duration_s() > 0) excerpt.samples.end = std::llround(box.end_s * rate_hz);
    const FrequencyAxis axis = state.frequencies();
    if (box.low_hz < axis.clamp(box.high_hz) && !axis.lies_within(box.low_hz, box.high_hz)) {
      excerpt.band = {axis.clamp(box.low_hz), axis.clamp(box.high_hz)};
    }
  }
  if (recording->is_complex()) {
    if (!excerpt.band) excerpt.band = {state.view.low_hz, state.view.high_hz};
    const double start_s = static_cast<double>(excerpt.samples.begin) / rate_hz;
    for (Signal& channel : excerpt.channels) channel = tuned_at(channel, start_s);
  }
  excerpt.samples = excerpt.samples.within({recording->oldest(), excerpt.channels.front().length});
  return excerpt;
}

std::vector<Signal> all_channels_of(const std::shared_ptr<const Recording>& recording) {
  return Signal::of_each(recording, ChannelChoice::all().stacked(recording->channels()));
}

}  // namespace hopscope
