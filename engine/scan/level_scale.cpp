#include "engine/scan/level_scale.hpp"

#include "engine/dsp/levels.hpp"

namespace hopscope {

double LevelScale::offset_db(double hz) const {
  if (!calibration) return 0;
  return calibration->offset_db - calibration->response.db_at(hz) - (unit == Unit::dbfs ? sine_crest_db : 0);
}

void LevelScale::apply(std::span<float> levels_db, double step_hz, double first_hz) const {
  for (std::size_t index = 0; calibration && index < levels_db.size(); ++index) {
    if (levels_db[index] > floor_db)
      levels_db[index] += static_cast<float>(offset_db(first_hz + static_cast<double>(index) * step_hz));
  }
}

std::string LevelScale::label() const {
  if (!calibration && sample_unit.empty()) return unit_label(unit);
  if (!calibration && unit == Unit::dbfs) return "dB re 1 " + sample_unit + " peak";
  if (!calibration) {
    const bool is_compound = sample_unit.find_first_of("/^* ") != std::string::npos;
    return "dB re 1 " + (is_compound ? '(' + sample_unit + ')' : sample_unit) + "²/Hz";
  }
  if (unit == Unit::dbfs) return calibration->unit();
  return calibration->reference == Reference::air ? "dB re (20 µPa)²/Hz" : "dB re 1 µPa²/Hz";
}

}  // namespace hopscope
