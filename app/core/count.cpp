#include "app/core/count.hpp"

#include "app/core/label_source.hpp"
#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {

int run_count(const Words& words, Caller& caller, const std::optional<CountPlotter>& plotter) {
  CommandLine line("hopscope count INPUT... --labels TABLE|saved --by hour|day|night|hour-of-day -o OUT",
                   "Count the calls of each name, with the time that was recorded.", caller);
  line.output("A .csv table, or a .png, .svg or .pdf figure");
  line.option("by", "PERIOD", "hour (default), day, night (from noon to noon) or hour-of-day");
  line.option("min-score", "S", "Leave out a detector's rows that score less");
  add_label_options(line, "The calls: a table, or 'saved' for each recording's own");
  if (plotter) plotter->add_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const std::string labels_word = read_required_labels(line);
  if (line.has("rejected")) throw UsageError("Rejected rows are never counted, so --rejected cannot be given.");
  const auto period = parse_enum<CountPeriod>(line.get("by").value_or("hour"), "--by");
  const double least_score = parse_number(line.get("min-score").value_or("-1e30"), "--min-score", -1e30, 1e30);
  const std::string extension = output_extension(line, {".csv", ".txt", ".png", ".svg", ".pdf"});
  const bool is_table = extension == ".csv" || extension == ".txt";
  if (is_table && line.has("label")) throw UsageError("--label chooses a figure's panels; a table has every name.");
  const std::string path = line.get("output").value();
  const ManyInputs inputs(line, caller.start_work());
  inputs.refuse_overwriting(path);
  refuse_overwriting(labels_word, path);

  LabelSource source(line, inputs.specs(), KeptCells::of_detections);
  CallCounts counts;
  bool has_calls = false;
  bool has_scores = false;
  const int status = inputs.run([&](const Input& input, const Progress& /*progress*/) -> ManyInputs::Finish {
    CallCounts::require_date(input);
    return [&, input, calls = Detections::of_labels(*source.of(input), input.recording->frequencies())] {
      has_calls = has_calls || !calls.rows.empty();
      has_scores = has_scores || calls.has_scores();
      Warnings warnings;
      counts.add(input, calls, least_score, warnings);
      caller.warn_of_each(warnings);
    };
  });
  if (line.has("min-score") && has_calls && !has_scores)
    throw UsageError("--min-score needs scores, and the labels have no column such as Confidence or score.");

  if (is_table) {
    save_text(path, counts.table(period));
  } else {
    plotter.value().write(line, counts, period);
  }
  return status;
}

}  // namespace hopscope
