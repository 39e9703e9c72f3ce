#include "engine/api/measuring.hpp"

#include "engine/api/settings.hpp"
#include "engine/measure/spectrum.hpp"

namespace hopscope::api {

StageTimes write_frames(const Input& input, const Settings& settings, FrameValues values, TableFormat format,
                        OutputFile& output, const Call& call) {
  auto table = FrameTable::of(chosen_signal(input.recording, settings), settings.analysis, settings.view, call.stop);
  table.scale.calibration = input.spec.calibration;
  if (values == FrameValues::complex) {
    require_plain_stft(settings, "stft --values complex");
    if (format != TableFormat::npy) throw UsageError("Complex values need a .npy file.");
    table = table.as_complex(settings.analysis);
  }
  // Every bin must come back to the host and be written, so starting a GPU never pays.
  return table.write(call.backends(), format, output, call.stop, call.progress);
}

Measurement measure_spectrum(const Signal& signal, const Analysis& analysis, const Box& box, int steps_per_bin,
                             const Call& call) {
  return measure(call.backends(), signal, with_steps(analysis, steps_per_bin), box, call.stop, call.progress);
}

SoundFigures measure_box(const Signal& signal, const Analysis& analysis, const Box& box,
                         const CalibrationMap& calibrations, const Call& call) {
  return measure_sound(call.backends(), signal, analysis, box, calibrations, call.stop, call.progress);
}

std::vector<MeasuredLabel> measure_labels(const Measuring& how, std::span<const LabelEntry> labels,
                                          const LabelTracks& tracks, const Call& call) {
  const double boxes_share = tracks.columns().empty() ? 1 : 0.3;
  std::vector<MeasuredLabel> measured =
      how.run(call.engine.backends_for_tiny_jobs(), labels, call.stop, call.progress.between(0, boxes_share));
  tracks.measure(how.recording, measured, call.stop, call.progress.between(boxes_share, 1));
  return measured;
}

Warnings add_measurements(MeasurementTable& table, const Input& input, const Settings& settings,
                          const LabelSnapshot& labels, const std::string& labels_table, const LabelTracks& tracks,
                          const Call& call) {
  const Measuring how = Measuring::of(input, settings.analysis, settings.channel);
  const double a4_hz = settings.appearance.a4_hz;
  if (labels) {
    return table.add(input, how.analysis, a4_hz, measure_labels(how, labels->entries, tracks, call),
                     labels->columns.extra, labels_table);
  }
  const Signal signal = chosen_signal(input.recording, settings);
  const Label as_label{.start_s = settings.view.start_s, .end_s = settings.view.end_s};
  MeasuredLabel view{.label = std::make_shared<const Label>(as_label),
                     .channel = signal.channel,
                     .figures = measure_box(signal, how.analysis, settings.view, how.calibrations, call)};
  tracks.measure(how.recording, {&view, 1}, call.stop);
  return table.add(input, how.analysis, a4_hz, {view}, {});
}

}  // namespace hopscope::api
