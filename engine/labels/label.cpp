#include "engine/labels/label.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/base/errors.hpp"

namespace hopscope {
namespace {

constexpr const char* offset_column = "File Offset (s)";

std::string file_of(const Label& label) {
  for (const char* column : {"Begin File", "Begin Path"}) {
    if (!label.extra.contains(column)) continue;
    const auto& path = label.extra.at(column);
    return to_lower(path.substr(path.find_last_of("/\\") + 1));
  }
  return "";
}

std::string stem_of(const std::string& name) { return name.substr(0, name.rfind('.')); }

}  // namespace

void Label::move_to(const Box& to, double nyquist_hz) {
  const Box from = box(nyquist_hz);
  if (to.low_hz != from.low_hz) low_hz = to.low_hz;
  if (to.high_hz != from.high_hz) high_hz = to.high_hz;
  if (to.start_s != start_s && extra.contains(offset_column)) extra[offset_column] = fmt::format("{}", to.start_s);
  start_s = to.start_s;
  end_s = to.end_s;
}

std::size_t files_spanned(const LabelSet& set) {
  std::set<std::string> files;
  for (const auto& label : set.labels) files.insert(file_of(label));
  files.erase("");
  return files.size();
}

LabelSet for_recording(LabelSet set, const std::string& file_name, Warnings& warnings) {
  const bool spans_files = files_spanned(set) > 1;
  // By stem, since recordings are often converted after they were labelled.
  const auto is_other = [&](const Label& label) {
    return !file_of(label).empty() && stem_of(file_of(label)) != stem_of(to_lower(file_name));
  };
  const auto others = std::count_if(set.labels.begin(), set.labels.end(), is_other);
  if (spans_files && others == std::ssize(set.labels)) {
    throw FileError(
        fmt::format("The table covers {} files, and '{}' is not one of them.", files_spanned(set), file_name));
  }
  if (spans_files) {
    std::erase_if(set.labels, is_other);
    warnings.push_back(fmt::format("{} of the table's labels belong to other files and were left out.", others));
  } else if (others > 0) {
    warnings.push_back(fmt::format("The table was made for a file with another name than '{}'.", file_name));
  }
  for (auto& label : set.labels) {
    const auto offset_s = to_number(label.extra.contains(offset_column) ? label.extra.at(offset_column) : "");
    if (!offset_s && spans_files)
      throw FileError("The table covers several files but has no 'File Offset (s)' for each row.");
    if (!offset_s || std::abs(*offset_s - label.start_s) < 1e-3) continue;  // The offset has fewer digits.
    label.end_s += *offset_s - label.start_s;
    label.start_s = *offset_s;
  }
  return set;
}

}  // namespace hopscope
