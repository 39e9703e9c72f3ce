#pragma once

#include <filesystem>

#include "engine/labels/label.hpp"

namespace hopscope {

enum class LabelFormat { audacity, raven, csv };
template <>
struct EnumNames<LabelFormat> {
  static constexpr std::array names{"audacity", "raven", "csv"};
};

struct LabelReading {
  std::string text_column;  ///< Overrides the guess at which column of a table holds the text.
  std::stop_token stop;
};

/// Reads any of the formats, or Hopscope's own, knowing it by its content.
/// Throws FileError naming the file, the line and the cause; or Cancelled.
LabelSet parse_labels(std::string_view bytes, const std::string& file_name, Warnings& warnings,
                      const LabelReading& reading = {});
LabelSet read_labels(const std::filesystem::path& path, Warnings& warnings, const LabelReading& reading = {});

/// Raven needs a number for an open side, and gets 0 or `nyquist_hz` where that is known.
std::string format_labels(const LabelSet& set, LabelFormat format, std::optional<double> nyquist_hz,
                          Warnings& warnings);

}  // namespace hopscope
