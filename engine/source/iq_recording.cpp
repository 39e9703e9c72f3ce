#include "engine/source/iq_recording.hpp"

#include <algorithm>
#include <map>

#include "engine/source/origin.hpp"
#include "engine/source/placed_recording.hpp"

namespace hopscope {
namespace {

using SharedRecording = std::shared_ptr<const Recording>;

/// Interleaved channels and complex samples lie alike in memory, so this only passes them on.
class IqRecording : public Recording {
 public:
  IqRecording(SharedRecording stored, const FrequencyAxis& axis)
      : Recording(axis, stored->frame_values() / 2), stored_(std::move(stored)) {
    add_gaps(stored_->gaps()->all());
  }

  std::int64_t length() const override { return stored_->length(); }
  bool is_decoded_on_demand() const override { return stored_->is_decoded_on_demand(); }
  bool is_read_once() const override { return stored_->is_read_once(); }
  float full_scale_at(std::int64_t sample) const override { return stored_->full_scale_at(sample); }
  FaultReport& faults() const override { return stored_->faults(); }

  void read(Range range, float* out) const override {
    stored_->read(range, out);
    if (is_decoded_on_demand() && stored_->gaps()->samples() > gaps()->samples()) add_gaps(stored_->gaps()->all());
  }
  bool is_int16() const override { return stored_->is_int16(); }
  void read_int16(Range range, std::int16_t* out) const override { stored_->read_int16(range, out); }
  bool list_parts(SampleRange samples, std::vector<Origin>& parts) const override {
    parts.push_back({samples, stored_, samples.begin});
    return true;
  }

 private:
  SharedRecording stored_;
};

/// What was received at one centre frequency.
class OneTuning final : public IqRecording {
 public:
  OneTuning(const SharedRecording& stored, double center_hz, const std::vector<Range>& own_samples)
      : IqRecording(only(stored, own_samples), FrequencyAxis::of_complex(stored->rate_hz(), center_hz)) {
    add_gaps(stored->gaps()->all());
  }
  /// A copy on the GPU would take the room of the whole recording.
  bool is_read_once() const override { return true; }

 private:
  static SharedRecording only(const SharedRecording& stored, std::vector<Range> kept) {
    kept.push_back({stored->length(), stored->length()});
    SamplePlacement placement;
    std::int64_t done = 0;
    for (const Range samples : kept) {
      if (samples.begin > done) placement.add_break({done, samples.begin}, samples.begin - done);
      done = samples.end;
    }
    return std::make_shared<PlacedRecording>(stored, stored->rate_hz(), std::move(placement));
  }
};

using SamplesByCenter = std::map<double, std::vector<Range>>;

class RetunedRecording final : public IqRecording {
 public:
  RetunedRecording(const SharedRecording& stored, double first_hz, const SamplesByCenter& by_center)
      : IqRecording(stored, over_all(stored->rate_hz(), first_hz, by_center)) {
    for (const auto& [center_hz, samples] : by_center)
      tunings_.push_back(std::make_shared<OneTuning>(stored, center_hz, samples));
  }
  std::span<const SharedRecording> tunings() const override { return tunings_; }

 private:
  static FrequencyAxis over_all(double rate_hz, double first_hz, const SamplesByCenter& by_center) {
    FrequencyAxis axis = FrequencyAxis::of_complex(rate_hz, first_hz);
    axis.lowest_hz = by_center.begin()->first - rate_hz / 2;
    axis.highest_hz = by_center.rbegin()->first + rate_hz / 2;
    return axis;
  }

  std::vector<SharedRecording> tunings_;
};

}  // namespace

SharedRecording as_iq(const SharedRecording& stored, std::span<const Tuning> tunings) {
  SamplesByCenter by_center;
  double first_hz = tunings.front().center_hz;
  for (std::size_t index = 0; index < tunings.size(); ++index) {
    const Range samples = Range{index == 0 ? 0 : tunings[index].first_sample,
                                index + 1 < tunings.size() ? tunings[index + 1].first_sample : stored->length()}
                              .within({0, stored->length()});
    if (samples.empty()) continue;
    if (by_center.empty()) first_hz = tunings[index].center_hz;
    by_center[tunings[index].center_hz].push_back(samples);
  }
  if (by_center.size() > 1) return std::make_shared<RetunedRecording>(stored, first_hz, by_center);
  return std::make_shared<IqRecording>(stored, FrequencyAxis::of_complex(stored->rate_hz(), first_hz));
}

}  // namespace hopscope
