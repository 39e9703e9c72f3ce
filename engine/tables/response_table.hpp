#pragma once

#include <filesystem>

#include "engine/settings/settings.hpp"
#include "engine/source/calibration.hpp"

namespace hopscope {

/// A recorder's sensitivity against frequency, as a table gives it.
struct ResponseCurve {
  Response response;

  /// Set where the table has whole sensitivities, and not differences. The response is then relative to this one, which
  /// is that at 1 kHz, in dB re 1 V/Pa in air and re 1 V/µPa in water.
  std::optional<double> sensitivity_db = std::nullopt;
  Reference reference = Reference::air;

  /// Puts it among a calibration's options. Its own sensitivity holds unless those have an end-to-end figure.
  void add_to(SettingWords& words) const;
};

/// Finds the columns and their units by the header and the cells. Throws FileError, with the reason, where they cannot
/// be known.
ResponseCurve read_response(const std::filesystem::path& path);

}  // namespace hopscope
