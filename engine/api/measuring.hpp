#pragma once

#include "engine/api/call.hpp"
#include "engine/measure/measurement_table.hpp"
#include "engine/settings/settings.hpp"
#include "engine/tables/frame_table.hpp"
#include "engine/tracks/label_tracks.hpp"

namespace hopscope::api {

/// Every frame and bin of the settings' view, a row for each frame.
StageTimes write_frames(const Input& input, const Settings& settings, FrameValues values, TableFormat format,
                        OutputFile& output, const Call& call);

/// The mean and the highest level of each bin over a box's time. With several steps for each bin, the frames are padded
/// so many times further.
Measurement measure_spectrum(const Signal& signal, const Analysis& analysis, const Box& box, int steps_per_bin,
                             const Call& call);

SoundFigures measure_box(const Signal& signal, const Analysis& analysis, const Box& box,
                         const CalibrationMap& calibrations, const Call& call);
/// In the labels' order. A label that cannot be measured says why, and does not stop the others.
std::vector<MeasuredLabel> measure_labels(const Measuring& how, std::span<const LabelEntry> labels,
                                          const LabelTracks& tracks, const Call& call);

/// Adds a row for each label or, where `labels` is null, for the settings' view. Returns a sentence for each label that
/// could not be measured, which names the table that they came from if there is one.
Warnings add_measurements(MeasurementTable& table, const Input& input, const Settings& settings,
                          const LabelSnapshot& labels, const std::string& labels_table, const LabelTracks& tracks,
                          const Call& call);

}  // namespace hopscope::api
