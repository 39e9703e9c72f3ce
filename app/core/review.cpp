#include <numeric>

#include "app/core/label_source.hpp"
#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/core/table_commands.hpp"
#include "engine/document/label_places.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/survey/precision.hpp"
#include "engine/survey/table_review.hpp"

namespace hopscope {

int run_review(const Words& words, Caller& caller) {
  CommandLine line(
      "hopscope review INPUT... --labels TABLE [--sample N | --precision P] -o OUT",
      "Write a detector's table again with the verdicts that were given in the window, or what follows from them.",
      caller);
  line.output("The table, with the columns verdict and renamed_to");
  line.option("sample", "N", "Only so many rows of each name, drawn at random");
  line.option("stratified", nullptr, "Draw them evenly across the scores");
  line.option("precision", "P", "Write each name's threshold for this precision instead, such as 0.9");
  add_label_options(line, "The detector's table");
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const std::string table = line.get("labels").value_or(saved_labels_word);
  if (table == saved_labels_word) throw UsageError("--labels is missing; give the detector's table.");
  if (line.has("sample") && line.has("precision")) throw UsageError("--sample and --precision cannot both be given.");
  if (line.has("stratified") && !line.has("sample")) throw UsageError("--stratified needs --sample.");
  const auto count = static_cast<int>(parse_integer(line.get("sample").value_or("1"), "--sample", 1, 1'000'000));
  const double precision = parse_number(line.get("precision").value_or("0.9"), "--precision", 0.01, 0.999);
  output_extension(line, {".csv", ".tsv", ".txt"});
  const std::string path = line.get("output").value();
  const ManyInputs inputs(line, caller.start_work());
  inputs.refuse_overwriting(path);
  refuse_overwriting(table, path);
  OutputFile output(path);

  LabelSource source(line, inputs.specs(), KeptCells::of_detections);
  Detections all;
  const int status = inputs.run([&](const Input& input, const Progress& /*progress*/) -> ManyInputs::Finish {
    const auto review = std::make_shared<TableReview>(Detections::of_table(source.of(input)->to_set(), input));
    if (can_have_labels(input.spec)) review->follow(read_saved_labels(line, input));
    return [&all, review] { all.append(review->detections()); };
  });

  if (line.has("precision")) {
    if (!all.has_scores())
      throw UsageError("--precision needs scores, and the table has no column such as Confidence or score.");
    output.append(threshold_table(all, precision));
  } else {
    std::optional<std::vector<int>> sample;
    if (line.has("sample")) {
      std::vector<int> rows(all.rows.size());
      std::iota(rows.begin(), rows.end(), 0);
      sample = draw_sample(all, rows, count, line.has("stratified") ? Sampling::across_scores : Sampling::random);
    }
    output.append(table_with_verdicts(all, table, read_column_options(line), sample));
  }
  output.commit();
  return status;
}

}  // namespace hopscope
