#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/base/range.hpp"
#include "engine/base/text.hpp"

namespace hopscope {

/// By how much a recorder is more sensitive than its calibration says, against frequency. Without points it is flat.
struct Response {
  struct Point {
    double hz = 0;
    double db = 0;
    bool operator==(const Point&) const = default;
  };
  std::vector<Point> points;  ///< By rising frequency.

  /// Straight between the points, and level beyond them.
  double db_at(double hz) const;
  /// The factor on power that undoes it.
  double correction_at(double hz) const;

  bool operator==(const Response&) const = default;
};

enum class Reference { air, water };
template <>
struct EnumNames<Reference> {
  static constexpr std::array names{"20uPa", "1uPa"};
};

/// What turns sample values into sound pressure.
struct Calibration {
  static constexpr double max_offset_db = 250;

  double offset_db = 0;  ///< Added to 10 log10 of a mean square.
  Reference reference = Reference::air;
  Response response;
  std::map<std::string, std::string> words;  ///< The options that it was made from.

  /// "dB re 20 µPa".
  const char* unit() const { return reference == Reference::air ? "dB re 20 µPa" : "dB re 1 µPa"; }

  bool operator==(const Calibration&) const = default;
};

/// Null where levels are relative to full scale.
using SharedCalibration = std::shared_ptr<const Calibration>;

inline Response response_of(const SharedCalibration& calibration) {
  return calibration ? calibration->response : Response();
}
inline double offset_db_of(const SharedCalibration& calibration) { return calibration ? calibration->offset_db : 0; }
/// Stands for the unit of measured data that names none: "dB re 1 unit".
constexpr const char* unnamed_unit = "unit";

/// The unit of mean squares, for samples in this unit. Sound has an empty one.
inline std::string level_unit_of(const SharedCalibration& calibration, const std::string& sample_unit) {
  if (calibration) return calibration->unit();
  return sample_unit.empty() ? "dB re FS" : "dB re 1 " + sample_unit;
}

/// That of amplitudes likewise.
inline std::string amplitude_unit_of(const SharedCalibration& calibration, const std::string& sample_unit) {
  if (calibration) return "Pa";
  if (sample_unit.empty()) return "FS";
  return sample_unit == unnamed_unit ? "" : sample_unit;
}

/// Whether levels under these two can be compared and summed.
inline bool have_one_unit(const SharedCalibration& a, const SharedCalibration& b) {
  return a && b ? a->reference == b->reference : a == b;
}
/// Whether they give the same levels, in whatever words they were stated.
bool are_equivalent(const SharedCalibration& a, const SharedCalibration& b);

/// Which calibration holds where in a recording. Copies are cheap.
class CalibrationMap {
 public:
  struct Step {
    std::int64_t first_sample = 0;
    SharedCalibration calibration;
  };
  struct Part {
    Range samples;
    SharedCalibration calibration;
  };

  CalibrationMap(SharedCalibration everywhere = nullptr) : first_(std::move(everywhere)) {}
  /// At least one, by rising sample. The first also holds before its sample.
  explicit CalibrationMap(std::vector<Step> steps);

  const SharedCalibration& at(std::int64_t sample) const;
  /// The range, cut where the calibration changes.
  std::vector<Part> parts_of(Range samples) const;

  bool operator==(const CalibrationMap&) const = default;

 private:
  SharedCalibration first_;
  std::shared_ptr<const std::vector<Step>> steps_;  ///< Null where the first holds throughout.
};

}  // namespace hopscope
