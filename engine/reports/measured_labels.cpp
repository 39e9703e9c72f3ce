#include "engine/reports/measured_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "engine/base/parallel.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

std::vector<std::size_t> in_order_of_time(std::span<const LabelEntry> labels) {
  std::vector<std::size_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return labels[index].label->start_s; });
  return order;
}

MeasuredLabel measure_label(const Measuring& how, Backend& backend, const SharedLabel& label,
                            const std::stop_token& stop) {
  const int channels = how.recording->channels();
  const bool uses_own_channel = how.channel == ChannelChoice();
  MeasuredLabel result{.label = label};
  if (uses_own_channel && (label->channel < 1 || label->channel > channels)) {
    result.problem = fmt::format(" is on channel {}, which does not exist: the input has {} channel{}.", label->channel,
                                 channels, channels == 1 ? "" : "s");
    return result;
  }

  const Signal signal =
      Signal::of(how.recording, uses_own_channel ? Channel::numbered(label->channel) : how.channel.one(channels));
  result.channel = signal.channel;
  try {
    const Box box = cut_to_signal(label->box(signal.rate_hz() / 2), signal, "");
    result.figures = measure_sound(backend, signal, how.analysis, box, how.calibrations, stop);
  } catch (const UsageError& error) {
    const std::string cause = error.what();
    result.problem = cause.starts_with(' ') ? cause : ": " + cause;
  }
  result.figures.mean_levels = std::vector<float>();
  result.figures.max_levels = std::vector<float>();
  return result;
}

}  // namespace

Measuring Measuring::of(const Input& input, const Analysis& analysis, const ChannelChoice& channel) {
  return {input.recording, analysis.plain(), channel == ChannelChoice::all() ? ChannelChoice() : channel,
          input.calibrations()};
}

std::vector<MeasuredLabel> Measuring::run(Backend& backend, std::span<const LabelEntry> labels,
                                          const std::stop_token& stop, const Progress& progress) const {
  std::vector<MeasuredLabel> results(labels.size());
  const std::vector<std::size_t> order = in_order_of_time(labels);  // So that each file is opened once.
  parallel_for(std::ssize(labels), [&](std::int64_t task, int worker) {
    throw_if_stopped(stop);
    results[order[task]] = measure_label(*this, backend, labels[order[task]].label, stop);
    if (worker == 0) progress.report(static_cast<double>(task) / static_cast<double>(labels.size()));
  });
  return results;
}

std::vector<double> intervals_s(std::span<const LabelEntry> labels, const Input& input) {
  const Timeline* timeline = timeline_of(input);
  std::vector<double> intervals(labels.size());
  std::unordered_map<std::string_view, double> last_start_s;
  for (const std::size_t index : in_order_of_time(labels)) {
    const Label& label = *labels[index].label;
    double& last_s = last_start_s.try_emplace(label.text, NAN).first->second;
    const double start_s = timeline != nullptr ? timeline->elapsed_s(label.start_s) : label.start_s;
    intervals[index] = start_s - std::exchange(last_s, start_s);
  }
  return intervals;
}

}  // namespace hopscope
