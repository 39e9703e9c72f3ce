#include <fmt/core.h>

#include "app/command_line.hpp"
#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/options.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/base/output_file.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/settings/notes.hpp"

namespace hopscope {
namespace {

/// Hopscope's own file may be from a release that knew only the header's time. Its recording, if that is there, tells.
std::optional<TimeBase> time_base_beside(const std::string& path) {
  constexpr std::string_view suffix = ".hopscope-labels.json";
  if (!path.ends_with(suffix)) return std::nullopt;
  try {
    return open_with_notes({path.substr(0, path.size() - suffix.size())}).info.time_base;
  } catch (const FileError&) {
    return std::nullopt;
  }
}

}  // namespace

int run_labels(const Words& words) {
  CommandLine line("hopscope labels FILE -o OUT --format audacity|raven|csv|textgrid",
                   "Convert a table of labels, Hopscope's own label file, or the markers in a recording.");
  line.output("The file to write");
  line.option("format", "NAME",
              "audacity, raven, csv or textgrid; may be left out where OUT ends in .csv or .TextGrid");
  add_column_options(line);
  line.option("recording", "NAME", "Of a table that spans files, keep this file's rows, timed from its start");
  line.option("rate", "HZ",
              "The recording's sample rate, for a table in samples, and to give Raven a top for labels that have none");
  if (!line.parse(words)) return 0;
  if (line.operands().size() != 1) throw UsageError("'labels' takes one label file; see --help.");
  const std::filesystem::path output = *line.get("output");
  const std::string extension = to_lower(output.extension().string());
  if (!line.has("format") && extension != ".csv" && extension != ".textgrid")
    throw UsageError("--format is missing; give audacity, raven, csv or textgrid.");
  const auto format =
      parse_enum<LabelFormat>(line.has("format") ? *line.get("format") : extension.substr(1), "--format");
  std::optional<double> nyquist_hz;
  if (const auto rate = line.get("rate")) nyquist_hz = parse_number(*rate, "--rate", 1, limits::max_rate_hz) / 2;

  Warnings warnings;
  refuse_overwriting(line.operands().front(), output);
  LabelReading reading = read_column_options(line);
  reading.rate_hz = 2 * nyquist_hz.value_or(0);
  reading.time_base = time_base_beside(line.operands().front());
  LabelSet set = read_labels(line.operands().front(), warnings, reading);
  const auto runs_on = [](const Label& label) { return label.extra.contains(file_offset_column); };
  if (const auto name = line.get("recording")) {
    std::error_code missing;
    const bool exists = std::filesystem::exists(*name, missing);
    set = for_recording(std::move(set), exists ? InputSpec{*name}.arguments().front() : *name, warnings);
  } else if (files_spanned(set) > 1 && format != LabelFormat::raven && std::ranges::any_of(set.labels, runs_on)) {
    warnings.push_back(fmt::format(
        "The table spans {} files, and its times run on across them; use --recording for one file's own times.",
        files_spanned(set)));
  }
  if (files_spanned(set) > 1 && format == LabelFormat::audacity && std::ranges::none_of(set.labels, runs_on))
    warnings.push_back(
        fmt::format("The table spans {} files; use --recording for the labels of one.", files_spanned(set)));
  save_text(output, format_labels(set, format, nyquist_hz, warnings));
  warn(warnings);
  return 0;
}

}  // namespace hopscope
