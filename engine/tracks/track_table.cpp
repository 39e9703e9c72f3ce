#include "engine/tracks/track_table.hpp"

#include "engine/dsp/format.hpp"
#include "engine/tables/csv.hpp"

namespace hopscope {
namespace {

/// The rows of a block's frames that lie among `frames` and outside the gaps.
std::string track_rows(const TrackRequest& request, const TrackBlock& block, FrameRange frames,
                       const CalibrationMap& calibrations) {
  const bool is_level = request.kind == TrackKind::intensity;
  const std::string channel = to_string(request.signal.channel);
  const int decimals = request.kind == TrackKind::formants ? 1 : decimals_of_hertz(request.signal.rate_hz());
  const SharedGaps gaps = request.signal.recording->gaps();
  const Range own = block.frames.within(frames);
  CsvText csv;
  for (auto frame = own.begin; frame < own.end; ++frame) {
    const std::int64_t sample = std::llround(request.time_of(frame) * request.signal.rate_hz());
    if (!gaps->empty() && gaps->covers({sample, sample + 1})) continue;
    const SharedCalibration& calibration = calibrations.at(sample);
    const double offset_db = is_level ? offset_db_of(calibration) : 0;
    csv.number(request.time_of(frame), decimals_of_seconds(request.signal.rate_hz()));
    for (const double value : std::span(block.at(frame), block.width))
      csv.number(value > floor_db ? value + offset_db : value, decimals);
    csv.plain(channel);
    if (is_level) csv.text(level_unit_of(calibration, request.signal.unit()));
    csv.end_row();
  }
  return csv.take();
}

}  // namespace

void write_track_table(TrackRequest request, const Box& range, const CalibrationMap& calibrations, OutputFile& output,
                       const std::stop_token& stop, const Progress& progress) {
  request.signal = request.signal.unscaled();
  CsvText csv;
  csv.text("time_s");
  for (const std::string& column : request.columns()) csv.text(column);
  csv.text("channel");
  if (request.kind == TrackKind::intensity) csv.text("level_unit");
  csv.end_row();
  output.append(csv.take());

  const FrameRange frames = request.frames_between(range.start_s, range.end_s);

  // Writing the numbers takes a tenth as long as finding the pitch, so it too is shared among the cores.
  const auto rows_of = [&](const TrackBlock& block) { return track_rows(request, block, frames, calibrations); };
  const auto append = [&](const std::string& rows) { output.append(rows); };
  Tracker(request).visit_as_text(frames, rows_of, append, stop, progress);
}

}  // namespace hopscope
