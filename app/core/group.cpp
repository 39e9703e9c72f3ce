#include <fmt/core.h>

#include "app/core/label_source.hpp"
#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/core/table_commands.hpp"
#include "engine/api/surveys.hpp"
#include "engine/labels/file_columns.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/opening/opening.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/timeline/places.hpp"

namespace hopscope {
namespace {

/// Each with its file, and in that file's time.
void add_rows(LabelSet own, const Input& input, LabelSet& all) {
  if (const Timeline* timeline = timeline_of(input)) {
    own = by_file(std::move(own), *timeline);
  } else if (std::ranges::none_of(own.extra_columns, names_file)) {
    own.extra_columns.insert(own.extra_columns.begin(), "file");
    for (Label& label : own.labels) label.extra["file"] = file_at(input, 0).file;
  }
  for (const std::string& column : own.extra_columns) {
    if (std::ranges::count(all.extra_columns, column) == 0) all.extra_columns.push_back(column);
  }
  std::ranges::move(own.labels, std::back_inserter(all.labels));
}

}  // namespace

int run_group(const Words& words, Caller& caller) {
  CommandLine line("hopscope group INPUT... --labels TABLE|saved [--groups N] -o OUT.csv",
                   "Sort labelled sounds into kinds by how they look. Their names play no part.", caller);
  line.output("The labels in their order, with each one's group and its distance from that group's middle");
  line.option("groups", "N", "How many; by default as many as suit the sounds");
  line.option("freq", "LO:HI", "The band to look at, in place of the labels' own");
  add_backend_option(line);
  add_label_options(line, "The sounds: a table, or 'saved' for each recording's own");
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const std::string labels_word = read_required_labels(line);
  std::optional<int> count;
  if (const auto text = line.get("groups")) count = parse_integer(*text, "--groups", 1, CallGroups::most_groups);
  check_table_output(line);
  const SettingsChoice choice = read_settings(line);
  const auto stop = caller.start_work();
  const auto engine = caller.engine(read_backend(line));
  const std::string path = line.get("output").value();
  const ManyInputs inputs(line, stop);
  inputs.refuse_overwriting(path);
  refuse_overwriting(labels_word, path);
  OutputFile output(path);

  LabelSource source(line, inputs.specs(), KeptCells::all_and_line);
  LabelSet rows;
  std::vector<api::CallsOfRecording> recordings;
  const int status = inputs.run([&](const Input& input, const Progress& /*progress*/) -> ManyInputs::Finish {
    const Viewport band = choice.resolve(*input.recording).view;
    return [&, input, band, labels = source.of(input)] {
      // Thousands of files cannot all stay open.
      const auto open = [&stop, spec = input.spec, kept = inputs.size() == 1 ? input.recording : nullptr] {
        return kept ? kept : open_any(spec, stop).recording;
      };
      const FrequencyAxis axis = input.recording->frequencies();
      recordings.push_back({open, axis, Detections::of_labels(*labels, axis).rows});
      for (Detection& call : recordings.back().calls) {
        if (line.has("freq")) call.box = {call.box.start_s, call.box.end_s, band.low_hz, band.high_hz};
      }
      add_rows(labels->to_set(), input, rows);
    };
  });

  const Progress progress = caller.progress();
  const CallGroups groups = api::group_calls(recordings, count, {*engine, stop, progress});
  progress.report(1);
  std::size_t without_group = rows.labels.size();
  for (const CallGroups::Group& group : groups.groups()) without_group -= group.calls.size();
  if (without_group > 0)
    caller.warn(fmt::format("{} of the labels hold no samples, and have no group.", without_group));
  output.append(groups.table(std::move(rows)));
  output.commit();
  return status;
}

}  // namespace hopscope
