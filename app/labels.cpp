#include <fmt/core.h>

#include "app/command_line.hpp"
#include "app/commands.hpp"
#include "app/console.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/base/output_file.hpp"
#include "engine/labels/exchange.hpp"

namespace hopscope {

int run_labels(const Words& words) {
  CommandLine line("hopscope labels FILE -o OUT --format audacity|raven|csv",
                   "Convert Audacity labels, a Raven selection table, a CSV table or Hopscope's own label file.");
  line.output("The file to write");
  line.option("format", "NAME", "audacity, raven or csv; may be left out where OUT ends in .csv");
  line.option("label-column", "NAME", "The table's column that holds the labels' text");
  line.option("recording", "NAME", "Of a table that spans files, keep this file's rows, timed from its start");
  line.option("rate", "HZ", "The recording's sample rate, to give Raven a top for labels that have none");
  if (!line.parse(words)) return 0;
  if (line.operands().size() != 1) throw UsageError("'labels' takes one label file; see --help.");
  const std::filesystem::path output = *line.get("output");
  if (!line.has("format") && output.extension() != ".csv")
    throw UsageError("--format is missing; give audacity, raven or csv.");
  const auto format = parse_enum<LabelFormat>(line.get("format").value_or("csv"), "--format");
  std::optional<double> nyquist_hz;
  if (const auto rate = line.get("rate")) nyquist_hz = parse_number(*rate, "--rate", 1, limits::max_rate_hz) / 2;

  Warnings warnings;
  refuse_overwriting(line.operands().front(), output);
  LabelSet set = read_labels(line.operands().front(), warnings, {.text_column = line.get("label-column").value_or("")});
  if (const auto name = line.get("recording")) {
    set = for_recording(std::move(set), std::filesystem::path(*name).filename().string(), warnings);
  } else if (files_spanned(set) > 1 && format != LabelFormat::raven) {
    warnings.push_back(fmt::format(
        "The table spans {} files, and its times run on across them; use --recording for one file's own times.",
        files_spanned(set)));
  }
  save_text(output, format_labels(set, format, nyquist_hz, warnings));
  warn(warnings);
  return 0;
}

}  // namespace hopscope
