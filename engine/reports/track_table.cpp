#include "engine/reports/track_table.hpp"

#include "engine/base/parallel.hpp"
#include "engine/reports/csv.hpp"

namespace hopscope {
namespace {

/// The rows of a block's frames that lie among `frames` and outside the gaps.
std::string track_rows(const TrackRequest& request, const TrackBlock& block, Range frames,
                       const CalibrationMap& calibrations) {
  const bool is_level = request.kind == TrackKind::intensity;
  const std::string channel = to_string(request.signal.channel);
  const int decimals = request.kind == TrackKind::formants ? 1 : 3;
  const SharedGaps gaps = request.signal.recording->gaps();
  const Range own = block.frames.within(frames);
  CsvText csv;
  for (auto frame = own.begin; frame < own.end; ++frame) {
    const std::int64_t sample = std::llround(request.time_of(frame) * request.signal.rate_hz());
    if (!gaps->empty() && gaps->covers({sample, sample + 1})) continue;
    const SharedCalibration& calibration = calibrations.at(sample);
    const double offset_db = is_level ? offset_db_of(calibration) : 0;
    csv.number(request.time_of(frame), 6);
    for (const float value : std::span(block.at(frame), block.width))
      csv.number(value > floor_db ? value + offset_db : value, decimals);
    csv.plain(channel);
    if (is_level) csv.plain(level_unit_of(calibration));
    csv.end_row();
  }
  return csv.take();
}

}  // namespace

void write_track(TrackRequest request, const Box& range, const CalibrationMap& calibrations, OutputFile& output,
                 const std::stop_token& stop, const Progress& progress) {
  request.signal = request.signal.unscaled();
  CsvText csv;
  csv.text("time_s");
  for (const std::string& column : request.columns()) csv.text(column);
  csv.text("channel");
  if (request.kind == TrackKind::intensity) csv.text("level_unit");
  csv.end_row();
  output.append(csv.take());

  const Range frames = request.frames_between(range.start_s, range.end_s);

  // Writing the numbers takes a tenth as long as finding the pitch, so it too is shared among the cores.
  const auto add_rows = [&](std::span<const Tracker::SharedBlock> blocks) {
    std::vector<std::string> texts(blocks.size());
    parallel_for(std::ssize(blocks), [&](std::int64_t task, int /*worker*/) {
      texts[task] = track_rows(request, *blocks[task], frames, calibrations);
    });
    for (const std::string& text : texts) output.append(text);
  };
  Tracker(request).visit_waves(frames, add_rows, stop, progress);
}

}  // namespace hopscope
