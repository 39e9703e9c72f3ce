#pragma once

#include <filesystem>

#include "engine/settings/settings.hpp"
#include "engine/source/calibration.hpp"

namespace hopscope {

inline constexpr std::array calibration_options{"calibration",      "sensitivity", "gain",
                                                "full-scale-volts", "reference",   "response"};

/// From those options; others are ignored. Null where none is given, or `calibration` is "none". Throws UsageError.
SharedCalibration parse_calibration(const SettingWords& words);
/// All those options, with an empty value for each that is not set.
SettingWords to_words(const SharedCalibration& calibration);

/// The value of the option `response`: "20:-3,1000:0".
std::string response_text(const Response& response);

}  // namespace hopscope
