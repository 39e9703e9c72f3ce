#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/core/command_line.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "engine/audio/folder.hpp"
#include "engine/audio/radio/sigmf.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/labels/rows_by_file.hpp"
#include "engine/labels/true_labels.hpp"
#include "engine/opening/opening.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {

/// Hopscope's own file may be from a release that knew only the header's time. Its recording, if that is there, tells.
std::optional<TimeBase> time_base_beside(const std::string& path) {
  constexpr std::string_view suffix = ".hopscope-labels.json";
  if (!path.ends_with(suffix)) return std::nullopt;
  try {
    return open_any({path.substr(0, path.size() - suffix.size())}).info.time_base;
  } catch (const FileError&) {
    return std::nullopt;
  }
}

/// What is needed to read times that count in samples, if --recording names a file that is there.
void take_recordings_extent(const std::string& path, LabelReading& reading) {
  if (!FileStamp::of(path).exists) return;
  const Input input = open_any({path});
  if (reading.rate_hz == 0) reading.rate_hz = input.recording->rate_hz();
  reading.duration_s = input.recording->duration_s();
}

/// Rows of several files, so that each can be placed by whoever reads this format.
LabelSet placed_for(LabelFormat format, LabelSet set) {
  const std::size_t files = files_spanned(set);
  check_holds_files(format, files);
  if (format == LabelFormat::raven) {
    const bool has_places = std::ranges::count(set.extra_columns, "Begin Path") > 0;
    return files > 1 && !has_places ? with_raven_places(std::move(set)) : set;
  }
  for (Label& label : set.labels) {
    if (!time_from_file_start(label) && files > 1)
      throw FileError("The table covers several files but has no 'File Offset (s)' for each row.");
  }
  return set;
}

/// They count in samples, and join the metadata of a recording: that of --recording, that which the labels came from,
/// or that which the output belongs to. Without one, the metadata describes only them and the rate.
std::string as_annotations(LabelSet set, const CommandLine& line, const std::optional<FrequencyAxis>& axis) {
  check_holds_files(LabelFormat::sigmf, files_spanned(set));
  const std::string& source = line.operands().front();
  const std::string output = line.get("output").value();
  std::string recording = line.get("recording").value_or("");
  if (!FileStamp::of(recording).exists)
    recording = radio::has_sigmf_name(source) || has_recording_name(source) ? source : output;

  const auto rate_hz = axis ? std::optional(axis->rate_hz) : std::nullopt;
  if (radio::has_sigmf_name(recording) && FileStamp::of(radio::sigmf_meta_path(recording)).exists) {
    const radio::SigmfFiles files(recording, 1, {});
    const FileInfo info = radio::sigmf_info(files, rate_hz);
    const TimeBase& base = info.time_base;
    return radio::with_annotations(files.meta(), label_markers(std::move(set), base),
                                   info.holds_iq.value_or(false)
                                       ? FrequencyAxis::of_complex(base.rate_hz, base.center_hz)
                                       : FrequencyAxis::of_real(base.rate_hz));
  }
  if (recording != output)
    return format_annotations(std::move(set), open_any({.path = recording, .overrides = {.rate_hz = rate_hz}}));
  if (!axis) throw UsageError("SigMF counts in samples; name the recording with --recording, or give its --rate.");
  const std::string meta = radio::sigmf_meta_for({.axis = *axis, .has_samples = false});
  return radio::with_annotations(meta, label_markers(std::move(set), {.rate_hz = axis->rate_hz}), *axis);
}

}  // namespace

int run_labels(const Words& words) {
  CommandLine line("hopscope labels FILE -o OUT --format audacity|raven|csv|textgrid|sigmf",
                   "Convert a table of labels, Hopscope's own label file, or a recording's markers or annotations.");
  line.output("The file to write");
  line.option(
      "format", "NAME",
      "audacity, raven, csv, textgrid or sigmf; may be left out where OUT ends in .csv, .TextGrid or .sigmf-meta");
  add_column_options(line);

  line.option("rate", "HZ",
              "The recording's sample rate, for a table in samples, and to give Raven a top for labels that have none");
  if (!line.parse(words)) return 0;
  if (line.operands().size() != 1) throw UsageError("'labels' takes one label file; see --help.");
  const std::filesystem::path output = *line.get("output");
  const LabelFormat format = label_format_of_output(line, std::nullopt);
  std::optional<FrequencyAxis> axis;
  if (const auto rate = line.get("rate"))
    axis = FrequencyAxis::of_real(parse_number(*rate, "--rate", limits::min_rate_hz, limits::max_rate_hz));

  Warnings warnings;
  refuse_overwriting(line.operands().front(), output);
  LabelReading reading = read_column_options(line);
  reading.rate_hz = axis ? axis->rate_hz : 0;
  reading.time_base = time_base_beside(line.operands().front());
  const std::string& table = line.operands().front();
  const std::string& recording = reading.recording_name;
  take_recordings_extent(recording, reading);
  LabelSet set = wanted_labels(line, read_labels(table, warnings, reading));
  if (recording.empty()) {
    set = placed_for(format, std::move(set));
  } else {
    try {
      set = for_recording(set, table,
                          FileStamp::of(recording).exists ? path_text(InputSpec{recording}.absolute_path()) : recording,
                          warnings);
    } catch (const OtherRecording& other) {
      throw FileError("use", other.file(), other.cause());
    }
  }

  save_text(output, format == LabelFormat::sigmf ? as_annotations(std::move(set), line, axis)
                                                 : format_labels(std::move(set), format, axis, warnings));
  terminal().warn_of_each(warnings);
  return 0;
}

}  // namespace hopscope
