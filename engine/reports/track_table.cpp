#include "engine/reports/track_table.hpp"

#include "engine/reports/csv.hpp"

namespace hopscope {

void write_track(const TrackRequest& request, const Box& range, const SharedCalibration& calibration,
                 OutputFile& output, const std::stop_token& stop, const Progress& progress) {
  CsvText csv;
  csv.text("time_s");
  for (const std::string& column : request.columns()) csv.text(column);
  csv.end_row();
  output.append(csv.take());

  const Range frames = request.frames_between(range.start_s, range.end_s);
  const double offset_db = request.kind == TrackKind::intensity ? offset_db_of(calibration) : 0;
  const int decimals = request.kind == TrackKind::formants ? 1 : 3;
  const auto add_rows = [&](const TrackBlock& block) {
    const SharedGaps gaps = request.signal.recording->gaps();
    const Range own = block.frames.within(frames);
    for (auto frame = own.begin; frame < own.end; ++frame) {
      const std::int64_t sample = std::llround(request.time_of(frame) * request.signal.rate_hz());
      if (!gaps->empty() && gaps->covers({sample, sample + 1})) continue;
      csv.number(request.time_of(frame), 6);
      for (const float value : std::span(block.at(frame), block.width))
        csv.number(value > floor_db ? value + offset_db : value, decimals);
      csv.end_row();
    }
    output.append(csv.take());
  };
  Tracker(request).visit(frames, add_rows, stop, progress);
}

}  // namespace hopscope
