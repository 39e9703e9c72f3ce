#include "ui/model/readings.hpp"

namespace hopscope {

Readings::Readings(Workspace& workspace, Engine& engine) : workspace_(workspace), engine_(engine) {
  connect(&workspace, &Workspace::selection_changed, this, &Readings::measure_selection);
  connect(&workspace, &Workspace::changed, this, &Readings::follow_settings);
}

void Readings::point_at(const std::optional<Spot>& spot) {
  pointer_ = spot;
  spot ? read(*spot) : Q_EMIT pointer_read();
}

void Readings::read(const Spot& spot) {
  last_read_ = spot;
  const auto work = [spot](const std::stop_token&) {
    const auto probe = std::make_shared<Probe>(Probe::at_time(spot.signal, spot.analysis, spot.seconds));
    return PointerReading{spot, probe, probe->peak_near(spot.reach_low_hz, spot.reach_high_hz)};
  };
  probing_.run(work, [this](const PointerReading& reading) {
    at_pointer_ = reading;
    Q_EMIT pointer_read();
  });
}

void Readings::follow_settings() {
  const auto recording = workspace_.has_input() ? workspace_.side().input->recording : nullptr;
  const bool same_recording = recording == recording_.lock();
  if (same_recording && workspace_.side().analysis == analysis_) return;
  recording_ = recording;
  analysis_ = workspace_.side().analysis;
  measure_selection();
  if (!recording) {
    probing_.cancel();
    pointer_ = last_read_ = std::nullopt;
    at_pointer_.reset();
    Q_EMIT pointer_read();
    return;
  }
  Spot spot = same_recording && last_read_
                  ? *last_read_
                  : Spot{{}, {}, std::min(workspace_.view().time_at(0.5), recording->duration_s())};
  spot.signal = workspace_.signal();
  spot.analysis = analysis_;
  read(spot);
}

void Readings::measure_selection() {
  const auto publish = [this](const std::optional<Measurement>& measurement, const QString& problem) {
    of_selection_ = measurement;
    problem_ = problem;
    Q_EMIT selection_measured();
  };
  const auto& selection = workspace_.selection();
  if (!selection || !workspace_.has_input()) {
    measuring_.cancel();
    return publish(std::nullopt, {});
  }
  const auto work = [&engine = engine_, signal = workspace_.signal(), analysis = workspace_.side().analysis,
                     box = selection->box](const std::stop_token& stop) {
    std::optional<Measurement> result;
    engine.run(
        [&](const std::shared_ptr<Backend>& backend) { result = measure(*backend, signal, analysis, box, stop); });
    return result;
  };
  measuring_.run(
      work, [publish](const std::optional<Measurement>& result) { publish(result, {}); },
      [publish](const QString& sentence) { publish(std::nullopt, sentence); });
}

}  // namespace hopscope
