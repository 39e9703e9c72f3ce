#include "engine/reports/levels_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/dsp/levels.hpp"
#include "engine/reports/csv.hpp"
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

std::string levels_header(const std::vector<double>& percents) {
  std::string header = "file,start_s,end_s,start_time,center_hz,low_hz,high_hz,level_db";
  for (const double percent : percents) header += fmt::format(",p{}_db", percent);
  return header + '\n';
}

void write_levels(Backend& backend, const Input& input, const LevelsRequest& request,
                  const std::function<void(std::string_view)>& write, const std::stop_token& stop,
                  const Progress& progress) {
  std::vector<std::string> band_cells;
  for (const LevelBand& band : request.bands())
    band_cells.push_back(CsvText().number(band.center_hz, 4).number(band.low_hz, 4).number(band.high_hz, 4).take());
  const double offset_db = offset_db_of(input.spec.calibration);
  const auto calibrated = [&](float db) { return db > floor_db ? db + offset_db : floor_db; };
  const bool has_decimals =
      std::fmod(request.every_s, 1) != 0 || !moment_text(input, request.box.start_s).ends_with(".000");

  std::string rows;
  const auto add_rows = [&](const IntervalLevels& levels) {
    CsvText csv;
    csv.text(file_at(input, levels.first_recorded_s).file).number(levels.start_s, 6).number(levels.end_s, 6);
    const std::string interval_cells = csv.text(moment_text(input, levels.start_s, has_decimals)).take();
    for (std::size_t band = 0; band < band_cells.size(); ++band) {
      csv.number(calibrated(levels.mean_db[band]), 3);
      for (const std::vector<float>& of_bands : levels.percentile_db) csv.number(calibrated(of_bands[band]), 3);
      csv.end_row();
      rows.append(interval_cells).append(band_cells[band]).append(csv.take());
    }
    constexpr std::size_t piece_bytes = 1 << 18;
    if (rows.size() > piece_bytes) write(std::exchange(rows, {}));
  };
  scan_levels(backend, request, add_rows, stop, progress);
  write(rows);
}

}  // namespace hopscope
