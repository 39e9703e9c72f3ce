#include "engine/source/placed_recording.hpp"

#include <algorithm>
#include <cmath>

#include "engine/source/origin.hpp"

namespace hopscope {

PlacedRecording::PlacedRecording(std::shared_ptr<const Recording> stored, double rate_hz, SamplePlacement placement)
    : Recording(stored->frequencies().at_rate(rate_hz), stored->channels(), stored->titles()),
      stored_(std::move(stored)),
      placement_(std::move(placement)) {
  publish_gaps();
}

void PlacedRecording::publish_gaps() {
  std::vector<Range> gaps;
  for (const auto& one : placement_.breaks()) gaps.push_back(one.gap);
  add_gaps(std::move(gaps));
}

void PlacedRecording::append_gap(std::int64_t samples) {
  const std::unique_lock lock(mutex_);
  placement_.add_break({stored_->length(), stored_->length()}, samples);
  add_gaps({placement_.breaks().back().gap});
}

std::int64_t PlacedRecording::length() const {
  const std::shared_lock lock(mutex_);
  return placement_.placed_length(stored_->length());
}

template <class Visit>
void PlacedRecording::visit_runs(Range range, Visit visit) const {
  using Break = SamplePlacement::Break;
  const std::shared_lock lock(mutex_);
  const std::vector<Break>& breaks = placement_.breaks();
  auto next = std::ranges::partition_point(breaks, [&](const Break& one) { return one.gap.end <= range.begin; });

  for (auto at = range.begin; at < range.end; ++next) {
    const Break last = next == breaks.begin() ? Break() : *std::prev(next);
    const Range gap = next == breaks.end() ? Range{range.end, range.end} : next->gap;
    const Range sound = range.within({at, gap.begin});
    const std::int64_t shift = last.skipped.end - last.gap.end;
    if (!sound.empty()) visit(sound, Range{sound.begin + shift, sound.end + shift});
    if (next == breaks.end()) break;
    at = gap.end;
  }
}

template <class Sample, class Read>
void PlacedRecording::read_placed(Range range, Sample* out, Read read_stored) const {
  const auto place_of = [&](std::int64_t sample) { return out + (sample - range.begin) * frame_values(); };
  std::int64_t done = range.begin;
  visit_runs(range, [&](Range place, Range stored) {
    std::fill(place_of(done), place_of(place.begin), Sample{0});
    read_stored(stored, place_of(place.begin));
    done = place.end;
  });
  std::fill(place_of(done), place_of(range.end), Sample{0});
}

bool PlacedRecording::list_parts(SampleRange samples, std::vector<Origin>& parts) const {
  visit_runs(samples, [&](Range place, Range stored) { parts.push_back({place, stored_, stored.begin}); });
  return true;
}

void PlacedRecording::read(Range range, float* out) const {
  read_placed(range, out, [this](Range part, float* to) { stored_->read(part, to); });
  if (stored_->is_decoded_on_demand()) adopt_damage();
}

void PlacedRecording::adopt_damage() const {
  const SharedGaps damage = stored_->gaps();
  if (adopted_gap_samples_ == damage->samples()) return;

  const std::shared_lock lock(mutex_);
  std::vector<Range> gaps;
  for (const Range gap : damage->all()) {
    const Range placed{std::llround(placement_.placed(static_cast<double>(gap.begin))),
                       std::llround(placement_.placed(static_cast<double>(gap.end), true))};
    if (!placed.empty()) gaps.push_back(placed);
  }
  add_gaps(std::move(gaps));
  adopted_gap_samples_ = damage->samples();
}

void PlacedRecording::read_int16(Range range, std::int16_t* out) const {
  read_placed(range, out, [this](Range part, std::int16_t* to) { stored_->read_int16(part, to); });
}

Signal without_gaps(const Signal& signal, Range samples) {
  SamplePlacement packed;
  std::int64_t done = 0;
  for (const Range whole : signal.recording->gaps()->stretches(samples, signal.length)) {
    const Range stretch = whole.within(samples);
    packed.add_break({done, stretch.begin}, 0);
    done = stretch.end;
  }
  const std::int64_t length = packed.placed_length(done);
  return {std::make_shared<PlacedRecording>(signal.recording, signal.rate_hz(), std::move(packed)), signal.channel,
          length};
}

}  // namespace hopscope
