#include "app/core/output_names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hopscope {

std::string output_extension(const CommandLine& line, std::initializer_list<std::string_view> writable) {
  const std::filesystem::path path = line.get("output").value();
  std::string extension = to_lower(path.extension().string());
  if (extension.empty()) return std::string(*writable.begin());
  if (std::ranges::count(writable, extension) > 0) return extension;
  throw UsageError(fmt::format("The output '{}' must end in {} or {}.", path.string(),
                               fmt::join(writable.begin(), writable.end() - 1, ", "), *(writable.end() - 1)));
}

void check_table_output(const CommandLine& line) { output_extension(line, {".csv", ".txt"}); }

LabelFormat label_format_of_output(const CommandLine& line, std::optional<LabelFormat> for_text) {
  const std::filesystem::path path = line.get("output").value();
  const std::string extension = output_extension(line, {".csv", ".txt", ".tsv", ".lab", ".textgrid", ".sigmf-meta"});
  std::optional<LabelFormat> of_name;
  if (extension == ".csv") of_name = LabelFormat::csv;
  if (extension == ".textgrid") of_name = LabelFormat::textgrid;
  if (extension == ".sigmf-meta") of_name = LabelFormat::sigmf;
  if (extension == ".lab") of_name = LabelFormat::audacity;
  if (to_lower(path.string()).ends_with(".selections.txt")) of_name = LabelFormat::raven;

  if (!line.has("format")) {
    if (of_name) return *of_name;
    if (extension == ".tsv") return LabelFormat::raven;
    if (for_text) return *for_text;
    throw UsageError("--format is missing; give audacity, raven, csv, textgrid or sigmf.");
  }

  const auto format = parse_enum<LabelFormat>(*line.get("format"), "--format");
  const bool has_tabs = format == LabelFormat::audacity || format == LabelFormat::raven;
  if (path.has_extension() && (of_name.value_or(format) != format || (extension == ".tsv" && !has_tabs))) {
    constexpr std::array usual_extensions{".txt", ".txt", ".csv", ".TextGrid", ".sigmf-meta"};
    const char* const usual = usual_extensions.at(static_cast<std::size_t>(format));
    throw UsageError(
        fmt::format("'{}' is no name for --format {}; end it in {}.", path.string(), name_of(format), usual));
  }
  return format;
}

}  // namespace hopscope
