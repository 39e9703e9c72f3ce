#include "ui/model/readings.hpp"

#include "engine/api/measuring.hpp"
#include "engine/dsp/format.hpp"
#include "engine/scan/box_in_signal.hpp"

namespace hopscope {
namespace {

bool lies_in(const Spot& spot, const Signal& signal) {
  return spot.seconds <= signal.duration_s() &&
         spot.hz == tuned_at(signal, spot.seconds).frequencies().clamp(spot.hz) &&
         !is_in_gap(*signal.recording, spot.seconds);
}

PointerReading reading_at(const Spot& spot, const std::stop_token& stop) {
  PointerReading reading{
      .spot = spot,
      .probe = std::make_shared<const Probe>(Probe::at_time(spot.signal, spot.analysis, spot.seconds, stop))};
  throw_if_stopped(stop);
  if (!lies_in(spot, spot.signal)) return reading;

  const double level_db = reading.probe->level_at(spot.hz) + spot.scale().offset_db(spot.hz);
  if (!spot.minus) {
    reading.level_db = level_db;
    reading.peak = reading.probe->peak_near(spot.reach_low_hz, spot.reach_high_hz);
  } else if (lies_in(spot, spot.minus->signal)) {
    reading.level_db = level_db - LevelScale{spot.minus->analysis.unit, spot.minus->calibration}.offset_db(spot.hz) -
                       Probe::at_time(spot.minus->signal, spot.minus->analysis, spot.seconds, stop).level_at(spot.hz);
  }
  return reading;
}

QString note_text(const Peak& peak, const Appearance& appearance) {
  if (!appearance.note_axis || peak.hz <= 0) return {};
  return "   " + QString::fromStdString(format_note(peak.hz, appearance.a4_hz)).replace('-', "−");
}

}  // namespace

Readings::Readings(Workspace& workspace, Activities& activities, Engine& engine)
    : workspace_(workspace),
      engine_(engine),
      probing_(activities, tr("Spectrum"), Priority::interactive),
      measuring_(activities, tr("Measuring"), Priority::ordinary) {
  workspace.on_change(Aspect::input | Aspect::analysis | Aspect::arrangement, this, [this] { follow_settings(); });
  workspace.on_change(Aspect::input, this, [this] { follow_live_input(); });
  workspace.on_change(Aspect::selection, this, [this] { measure_selection(); });
}

void Readings::point_at(const std::optional<Spot>& spot) {
  if (std::exchange(pointer_, spot) == spot) return;
  Q_EMIT pointer_moved();
  if (spot) return read(*spot);
  Q_EMIT pointer_read();
}

void Readings::read(const Spot& spot) {
  last_read_ = spot;
  const auto work = [spot](const JobControl& job) {
    // The usual reading is quick, and worth having even when the pointer has moved on.
    constexpr std::int64_t most_quick_samples = 1 << 18;
    const bool is_quick = std::int64_t{spot.analysis.fft_size()} * spot.analysis.taper_count() <= most_quick_samples;
    return reading_at(spot, is_quick ? std::stop_token() : job.stop);
  };
  probing_.run(work, [this](PointerReading reading) {
    if (!workspace_.state().shows(reading.spot.signal.recording)) return;
    at_pointer_ = std::move(reading);
    Q_EMIT pointer_read();
  });
}

void Readings::follow_settings() {
  const ViewState& state = workspace_.state();
  if (last_read_ && !state.shows(last_read_->signal.recording)) last_read_.reset();
  if (at_pointer_ && !state.shows(at_pointer_->spot.signal.recording)) {
    at_pointer_.reset();
    Q_EMIT pointer_read();
  }

  const auto recording = state.side().recording();
  const bool is_same_recording = recording == recording_.lock();
  const CalibrationMap calibrations = state.has_input() ? state.side().input->calibrations() : CalibrationMap();
  if (std::exchange(calibrations_, calibrations) == calibrations && is_same_recording &&
      state.side().analysis == analysis_)
    return;
  recording_ = recording;
  analysis_ = state.side().analysis;

  if (!is_same_recording) {
    measuring_.cancel();
    publish(std::nullopt, {});
  }
  measure_selection();

  if (!recording) return probing_.cancel();
  if (pointer_) return;  // The canvas reads there again, with that pane's settings.
  Spot spot = is_same_recording && last_read_
                  ? *last_read_
                  : Spot{.seconds = std::min(state.view.time_at(0.5), recording->duration_s())};
  spot.minus.reset();
  spot.signal = state.signal();
  spot.analysis = analysis_;
  read(spot);
}

void Readings::follow_live_input() {
  const ViewState& state = workspace_.state();
  if (pointer_ || !state.has_input() || !state.side().input->spec.is_live()) return;
  Spot newest{.signal = state.signal(), .analysis = state.side().analysis};
  // A frame that reached past the last sample would show the sound breaking off.
  newest.seconds = std::max(0.0, newest.signal.duration_s() - newest.analysis.size / newest.signal.rate_hz());
  read(newest);
}

void Readings::publish(std::optional<SoundFigures> measurement, const QString& problem) {
  of_selection_ = std::move(measurement);
  problem_ = problem;
  is_measuring_ = false;
  Q_EMIT selection_measured();
}

void Readings::measure_selection() {
  const ViewState& state = workspace_.state();
  if (!state.selection || !state.has_input()) {
    measuring_.cancel();
    return publish(std::nullopt, {});
  }

  const auto work = [&engine = engine_, signal = state.signal(), analysis = state.side().analysis,
                     box = state.selection->box, calibrations = calibrations_](const JobControl& job) {
    return api::measure_box(signal, analysis, box, calibrations, job.on(engine));
  };
  is_measuring_ = true;
  measuring_.run(
      work, [this](SoundFigures result) { publish(std::move(result), {}); },
      [this](const std::exception_ptr& error) { publish(std::nullopt, sentence_for(error)); });
}

bool is_in_gap(const Recording& recording, double seconds) {
  const auto sample = static_cast<std::int64_t>(seconds * recording.rate_hz());
  return recording.gaps()->covers({sample, sample + 1});
}

QString pitch_text(const Peak& peak, const Appearance& appearance) {
  return QString::fromStdString(format_frequency(peak.hz, peak.step_hz)) + note_text(peak, appearance);
}

QString peak_text(const Peak& peak, const LevelScale& scale, const Appearance& appearance) {
  const Unit unit = scale.unit;
  constexpr double steady_step_hz = 0.03;
  const int decimals = unit == Unit::dbfs && peak.step_hz < steady_step_hz ? 2 : 1;
  return QString("%1   %2 %3%4")
      .arg(QString::fromStdString(format_frequency(peak.hz, peak.step_hz)),
           signed_number((unit == Unit::dbfs ? peak.dbfs : peak.level_db) + scale.offset_db(peak.hz), decimals),
           QString::fromStdString(scale.label()), note_text(peak, appearance));
}

}  // namespace hopscope
