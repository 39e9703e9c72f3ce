#include "engine/measure/measured_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/scan.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

std::vector<std::size_t> in_order_of_time(std::span<const LabelEntry> labels) {
  std::vector<std::size_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return labels[index].label->start_s; });
  return order;
}

MeasuredLabel measure_label(const Measuring& how, const SharedLabel& label, const FrameReader& reader) {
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
    const Box box = cut_to_signal(label->box(signal.frequencies()), signal, "");
    result.figures = measure_sound(reader, signal.unscaled(), how.analysis, box, how.calibrations);
  } catch (const UsageError& error) {
    const std::string cause = error.what();
    result.problem = cause.starts_with(' ') ? cause : ": " + cause;
  }
  result.figures.mean_levels = std::vector<float>();
  result.figures.max_levels = std::vector<float>();
  return result;
}

struct LabelTurn {
  SampleRange samples;
  std::size_t turn = 0;  ///< In order of time.
};

/// A part for each label. They go in order of time, so that each file is opened once.
class LabelReducer final : public Reducer<LabelTurn, MeasuredLabel> {
 public:
  LabelReducer(const Measuring& how, std::span<const LabelEntry> labels)
      : how_(how),
        signal_(Signal::of(how.recording).unscaled()),
        labels_(labels),
        order_(in_order_of_time(labels)),
        results_(labels.size()) {}

  std::vector<MeasuredLabel> take_results() { return std::move(results_); }

  /// A result is small, so many may wait behind one long label. Each label checks its own work against the limit.
  ScanPlan plan(const Backend& /*backend*/) const override {
    return {.signal = signal_, .samples = {0, signal_.length}, .parts_per_thread = 256};
  }

  std::optional<LabelTurn> next_part(const PartAdvice& /*advice*/) override {
    if (next_turn_ == order_.size()) return std::nullopt;
    const Label& label = *labels_[order_[next_turn_]].label;
    return LabelTurn{signal_.samples_between(label.start_s, label.end_s), next_turn_++};
  }
  double fraction_after(const LabelTurn& part, const ScanPlan& /*plan*/) const override {
    return static_cast<double>(part.turn + 1) / static_cast<double>(order_.size());
  }
  MeasuredLabel reduce(const LabelTurn& part, const FrameReader& reader) const override {
    return measure_label(how_, labels_[order_[part.turn]].label, reader.quiet());
  }
  void merge(const LabelTurn& part, MeasuredLabel&& result) override {
    results_[order_[part.turn]] = std::move(result);
  }

 private:
  const Measuring& how_;
  Signal signal_;
  std::span<const LabelEntry> labels_;
  std::vector<std::size_t> order_;
  std::size_t next_turn_ = 0;
  std::vector<MeasuredLabel> results_;
};

}  // namespace

Measuring Measuring::of(const Input& input, const Analysis& analysis, const ChannelChoice& channel) {
  return {input.recording, analysis.plain(), channel == ChannelChoice::all() ? ChannelChoice() : channel,
          input.calibrations()};
}

std::vector<MeasuredLabel> Measuring::run(const Backends& backends, std::span<const LabelEntry> labels,
                                          const std::stop_token& stop, const Progress& progress) const {
  LabelReducer reducer(*this, labels);
  scan(backends, reducer, stop, progress);
  return reducer.take_results();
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
