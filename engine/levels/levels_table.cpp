#include "engine/levels/levels_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/dsp/format.hpp"
#include "engine/dsp/levels.hpp"
#include "engine/scan/level_scale.hpp"
#include "engine/tables/csv.hpp"
#include "engine/timeline/places.hpp"

namespace hopscope {

std::vector<double> parse_percents(std::string_view text) {
  constexpr std::size_t most_percents = 101;
  std::vector<double> percents;
  if (trim(text).empty()) return percents;
  for (const std::string_view part : split(text, ',')) {
    const double percent = parse_number(trim(part), Setting{"percentiles"}, 0, 100);
    if (std::ranges::count(percents, percent) == 0) percents.push_back(percent);
    if (percents.size() > most_percents) throw UsageError({Setting{"percentiles"}, " takes at most 101 numbers."});
  }
  return percents;
}

std::string levels_header(const LevelsRequest& request) {
  std::string header = "file,start_s,end_s,start_time,center_hz,low_hz,high_hz,level_db";
  for (const double percent : request.percents) header += fmt::format(",p{}_db", percent);
  return header + ",utc_offset,channel,level_unit,exposure_db" +
         (request.band_set == BandSet::broadband ? ",peak_db,max_fast_db\n" : "\n");
}

std::string level_unit_of(const IntervalLevels& levels, const LevelsRequest& request) {
  if (request.analysis.unit == Unit::psd)
    return LevelScale{Unit::psd, levels.calibration, request.signal.unit()}.label();
  return level_unit_of(levels.calibration, request.signal.unit());
}

void write_level_rows(const Backends& backends, const Input& input, const LevelsRequest& request,
                      const std::function<void(std::string_view)>& write, const std::stop_token& stop,
                      const Progress& progress) {
  std::vector<std::string> band_cells;
  const int hz_decimals = std::max(4, decimals_of_hertz(request.signal.rate_hz()));
  for (const LevelBand& band : request.bands()) {
    CsvText cells;
    for (const double hz : {band.center_hz, band.low_hz, band.high_hz}) cells.number(hz, hz_decimals);
    band_cells.push_back(cells.take());
  }
  const bool has_decimals = need_milliseconds(input, request.box.start_s, request.every_s);

  const int time_decimals = decimals_of_seconds(request.signal.rate_hz());
  std::string rows;

  const auto add_rows = [&](const IntervalLevels& levels) {
    const auto calibrated = [offset_db = offset_db_of(levels.calibration)](float db) {
      return db <= floor_db ? floor_db : db + offset_db;
    };
    const double seconds_db = 10 * std::log10(levels.recorded_s);

    CsvText csv;
    csv.text(zone_text(input, levels.start_s)).text(to_string(request.signal.channel));
    const std::string named_cells = csv.text(level_unit_of(levels, request)).take();
    csv.text(file_at(input, levels.first_recorded_s).file)
        .number(levels.start_s, time_decimals)
        .number(levels.end_s, time_decimals);
    const std::string interval_cells = csv.text(moment_text(input, levels.start_s, has_decimals)).take();
    for (std::size_t band = 0; band < band_cells.size(); ++band) {
      csv.number(calibrated(levels.mean_db[band]), 3);
      for (const std::vector<float>& of_bands : levels.percentile_db) csv.number(calibrated(of_bands[band]), 3);
      rows.append(interval_cells).append(band_cells[band]).append(csv.take()).append(named_cells);
      csv.number(levels.mean_db[band] > floor_db ? calibrated(levels.mean_db[band]) + seconds_db : floor_db, 3);
      if (request.band_set == BandSet::broadband)
        csv.number(calibrated(levels.meter.peak_db), 3).number(calibrated(levels.meter.max_fast_db), 3);
      csv.end_row();
      rows.append(csv.take());
    }
    constexpr std::size_t piece_bytes = 1 << 18;
    if (rows.size() > piece_bytes) write(std::exchange(rows, {}));
  };
  scan_levels(backends, request, add_rows, stop, progress);
  write(rows);
}

}  // namespace hopscope
