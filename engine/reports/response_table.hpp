#pragma once

#include <filesystem>

#include "engine/audio/calibration.hpp"

namespace hopscope {

/// From a table whose first two columns are frequency and dB. A header is optional, and may say kHz. Throws FileError.
Response read_response(const std::filesystem::path& path);

}  // namespace hopscope
