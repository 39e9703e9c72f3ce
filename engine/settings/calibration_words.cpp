#include "engine/settings/calibration_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/limits.hpp"
#include "engine/base/quantity.hpp"

namespace hopscope {
namespace {

/// A microphone's sensitivity is for 1 Pa, which is this far above 20 µPa.
constexpr double pascal_db = 93.97940008672037;
/// No microphone is as deaf as this, and no hydrophone as keen.
constexpr double hydrophones_below_db = -100;

/// A microphone's recording clips well below this, and a hydrophone's seldom does.
constexpr double hydrophones_from_db = 160;

double level_in(const SettingWords& words, const char* name, double limit_db) {
  return words.contains(name) ? parse_quantity(words.at(name), Quantity::level, Setting{name}, -limit_db, limit_db) : 0;
}

Response parse_response(std::string_view text) {
  Response response;
  for (const std::string_view point : split(text, ',')) {
    const auto parts = split(point, ':');
    if (parts.size() != 2)
      throw UsageError({Setting{"response"}, fmt::format(" needs a CSV file or HZ:DB,HZ:DB, not '{}'.", point)});
    response.points.push_back(
        {parse_quantity(parts[0], Quantity::frequency, Setting{"response"}, 0, limits::max_rate_hz),
         parse_quantity(parts[1], Quantity::level, Setting{"response"}, -90, 90)});
  }
  std::ranges::stable_sort(response.points, {}, &Response::Point::hz);
  return response;
}

void derive_from_sensitivity(const SettingWords& words, Calibration& calibration) {
  const double sensitivity_db = level_in(words, "sensitivity", 300);
  if (sensitivity_db > 0) {
    throw UsageError({Setting{"sensitivity"}, " is negative, such as -36 or -170; an end-to-end figure goes into ",
                      Setting{"calibration"}, "."});
  }
  if (!words.contains("reference") && sensitivity_db < hydrophones_below_db) calibration.reference = Reference::water;
  const double volts = words.contains("full-scale-volts")
                           ? parse_number(words.at("full-scale-volts"), Setting{"full-scale-volts"}, 1e-6, 1e3)
                           : 1;
  calibration.offset_db = -sensitivity_db - level_in(words, "gain", 200) + 20 * std::log10(volts) +
                          (calibration.reference == Reference::air ? pascal_db : 0);
  if (std::abs(calibration.offset_db) > Calibration::max_offset_db) {
    throw UsageError(
        {Setting{"sensitivity"},
         fmt::format(" puts full scale at {:.0f} {}; check the ", calibration.offset_db, calibration.unit()),
         Setting{"reference"}, "."});
  }
}

}  // namespace

SharedCalibration parse_calibration(const SettingWords& all_words) {
  Calibration calibration;
  SettingWords& words = calibration.words;
  for (const char* name : calibration_options) {
    if (all_words.contains(name) && !all_words.at(name).empty()) words[name] = all_words.at(name);
  }
  if (words.empty() || (words.contains("calibration") && words.at("calibration") == "none")) return nullptr;
  if (!words.contains("calibration") && !words.contains("sensitivity"))
    throw UsageError(
        {Setting{words.begin()->first}, " needs ", Setting{"calibration"}, " or ", Setting{"sensitivity"}, "."});

  if (words.contains("reference"))
    calibration.reference = parse_enum<Reference>(words.at("reference"), Setting{"reference"});
  if (words.contains("response")) calibration.response = parse_response(words.at("response"));
  if (words.contains("calibration")) {
    for (const char* name : {"sensitivity", "gain", "full-scale-volts"}) {
      if (words.contains(name))
        throw UsageError({Setting{"calibration"}, " is end to end, and so takes no ", Setting{name}, "."});
    }
    calibration.offset_db = level_in(words, "calibration", Calibration::max_offset_db);
    if (!words.contains("reference") && calibration.offset_db >= hydrophones_from_db)
      calibration.reference = Reference::water;
  } else {
    derive_from_sensitivity(words, calibration);
  }
  return std::make_shared<const Calibration>(std::move(calibration));
}

SettingWords to_words(const SharedCalibration& calibration) {
  SettingWords words = calibration ? calibration->words : SettingWords();
  for (const char* name : calibration_options) words.try_emplace(name);
  return words;
}

std::string response_text(const Response& response) {
  std::string text;
  for (const auto [hz, db] : response.points) text += fmt::format("{}{}:{}", text.empty() ? "" : ",", hz, db);
  return text;
}

}  // namespace hopscope
