#include "engine/tracks/label_tracks.hpp"

#include <fmt/format.h>

#include <list>
#include <numeric>

#include "engine/base/text.hpp"
#include "engine/tracks/tracker.hpp"

namespace hopscope {
namespace {

constexpr auto fields = std::to_array<TrackField>({{"f0_median_hz", "Pitch", TrackKind::pitch},
                                                   {"f0_min_hz", "Lowest pitch", TrackKind::pitch},
                                                   {"f0_max_hz", "Highest pitch", TrackKind::pitch},
                                                   {"f1_hz", "F1", TrackKind::formants},
                                                   {"f2_hz", "F2", TrackKind::formants},
                                                   {"f3_hz", "F3", TrackKind::formants}});

/// In the order of that kind's fields.
std::array<double, 3> values_of(Tracker& tracker, const Box& box, const std::stop_token& stop) {
  if (tracker.request().kind == TrackKind::pitch) {
    const TrackStats pitch = tracker.stats(box.start_s, box.end_s, stop).front();
    return {pitch.median, pitch.lowest, pitch.highest};
  }
  const double middle_s = std::midpoint(box.start_s, box.end_s);
  const std::vector<TrackStats> formants = tracker.stats(middle_s, middle_s, stop);
  return {formants.at(0).median, formants.at(1).median, formants.at(2).median};
}

}  // namespace

std::span<const TrackField> track_fields() { return fields; }

LabelTracks LabelTracks::parse(std::string_view kinds, const TrackSettings& settings) {
  LabelTracks tracks{.settings = settings};
  for (const std::string_view word : split(kinds, ',')) {
    const std::string kind = to_lower(trim(word));
    if (kind != "pitch" && kind != "formants")
      throw UsageError({Setting{"tracks"}, fmt::format(" has no choice '{}'; use pitch, formants or both.", word)});
    (kind == "pitch" ? tracks.has_pitch : tracks.has_formants) = true;
  }
  return tracks;
}

std::vector<std::string> LabelTracks::columns() const {
  std::vector<std::string> names;
  for (const TrackField& field : fields) {
    if (has(field.kind)) names.emplace_back(field.name);
  }
  return names;
}

void LabelTracks::measure(const std::shared_ptr<const Recording>& recording, std::span<MeasuredLabel> labels,
                          const std::stop_token& stop, const Progress& progress) const {
  // In order of time, neighbours find their frames still in the tracker.
  std::vector<MeasuredLabel*> in_order;
  for (MeasuredLabel& label : labels) {
    if (label.problem.empty()) in_order.push_back(&label);
  }
  std::ranges::sort(in_order, {}, [](const MeasuredLabel* label) { return label->figures.box.start_s; });

  std::list<Tracker> trackers;
  double done = 0;
  for (MeasuredLabel* const label : in_order) {
    for (const TrackKind kind : {TrackKind::pitch, TrackKind::formants}) {
      if (!has(kind)) continue;
      const TrackRequest request = TrackRequest::of(Signal::of(recording, label->channel), kind, settings, {});
      const auto known = std::ranges::find(trackers, request, &Tracker::request);
      Tracker& tracker = known != trackers.end() ? *known : trackers.emplace_back(request);

      const auto* field = std::ranges::find(fields, kind, &TrackField::kind);
      for (const double hz : values_of(tracker, label->figures.box, stop))
        label->further_hz.emplace_back(field++->name, hz);
    }
    progress.report(++done / static_cast<double>(in_order.size()));
  }
}

}  // namespace hopscope
