#include "ui/features/labels/label_figures.hpp"

#include "engine/api/measuring.hpp"
#include "ui/model/messages.hpp"

namespace hopscope {

LabelFigures::LabelFigures(const Workspace& workspace, const LabelStore& labels, Activities& activities, Engine& engine)
    : workspace_(workspace),
      labels_(labels),
      engine_(engine),
      task_(activities, tr("Measuring labels"), Priority::background) {
  workspace.on_change(Aspect::input | Aspect::analysis | Aspect::arrangement, this, [this] { follow(); });
  workspace.on_change(Aspect::appearance, this, [this] {
    if (!tracks_.columns().empty() && tracks_.settings != workspace_.state().appearance.tracks.settings) follow();
  });
  connect(&labels, &LabelStore::changed, this, &LabelFigures::follow);
}

void LabelFigures::set_wanted(bool is_wanted, const std::vector<std::string>& columns) {
  const bool has_other_columns = std::exchange(columns_, columns) != columns;
  if (std::exchange(is_wanted_, is_wanted) != is_wanted || has_other_columns) follow();
}

const MeasuredLabel* LabelFigures::find(const LabelEntry& entry) const {
  const auto found = known_.find(entry.id);
  if (found == known_.end()) return nullptr;
  const Label& then = *found->second.label;
  const Label& now = *entry.label;
  const auto place_of = [](const Label& label) {
    return std::tie(label.start_s, label.end_s, label.low_hz, label.high_hz, label.channel);
  };
  return &then == &now || place_of(then) == place_of(now) ? &found->second : nullptr;
}

void LabelFigures::follow() {
  const Side& side = workspace_.state().side();
  const Measuring how = side.input ? Measuring::of(*side.input, side.analysis, side.channel) : Measuring();
  LabelTracks tracks;
  for (const TrackField& field : track_fields()) {
    if (std::ranges::count(columns_, field.name) == 0) continue;
    (field.kind == TrackKind::pitch ? tracks.has_pitch : tracks.has_formants) = true;
    tracks.settings = workspace_.state().appearance.tracks.settings;
  }

  const bool is_otherwise = how != how_ || tracks != tracks_;
  how_ = how;
  tracks_ = tracks;
  if (is_otherwise || !is_wanted_) task_.cancel();
  if (is_otherwise && !known_.empty()) {
    known_.clear();
    Q_EMIT changed(false);
  }
  if (!is_wanted_ || !side.input) return;

  std::vector<LabelEntry> missing;
  std::ranges::copy_if(labels_.labels()->entries, std::back_inserter(missing),
                       [this](const LabelEntry& entry) { return find(entry) == nullptr; });
  if (missing.empty()) return;

  const auto work = [this, how, tracks, missing, &engine = engine_](const JobControl& job) {
    constexpr std::size_t labels_per_step = 256;
    for (std::size_t first = 0; first < missing.size(); first += labels_per_step) {
      const auto part = std::span(missing).subspan(first, std::min(labels_per_step, missing.size() - first));
      job.post([this, labels = std::vector(part.begin(), part.end()),
                measured = api::measure_labels(how, part, tracks, {engine, job.stop})] {
        for (std::size_t index = 0; index < labels.size(); ++index) known_[labels[index].id] = measured[index];
        Q_EMIT changed(false);
      });
      job.progress.report(static_cast<double>(first + part.size()) / static_cast<double>(missing.size()));
    }
    return true;
  };
  task_.run(
      work, [this](bool) { Q_EMIT changed(true); },
      [this](const std::exception_ptr& error) {
        if (!is_cancellation(error)) Q_EMIT failed(error);
      });
}

}  // namespace hopscope
