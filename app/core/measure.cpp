#include "app/core/console.hpp"
#include "app/core/json.hpp"
#include "app/core/label_source.hpp"
#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/core/table_commands.hpp"
#include "engine/api/measuring.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {
namespace {

Json to_json(const std::vector<std::string>& columns, const std::vector<MeasurementTable::Cell>& cells) {
  Json row = Json::object();
  auto column = columns.begin();
  for (const auto& [text, number, decimals] : cells) {
    Json cell = number ? Json(*number) : Json(text);
    if (cell.is_number() && decimals == 0) cell = cell.get<std::int64_t>();
    if ((*column == "start_time" || *column == "utc_offset") && text.empty()) cell = nullptr;
    row.get_ref<Json::object_t&>().emplace_back(*column++, std::move(cell));  // It need not look for the name first.
  }
  return row;
}

/// JSON goes row by row, since a tree of it takes ten times the room of the text.
void write_table(const MeasurementTable& table, bool as_json, const std::function<void(std::string_view)>& write) {
  if (!as_json) return write(table.csv());
  const std::vector<std::string> columns = table.columns();
  for (std::size_t index = 0; index < table.rows(); ++index) {
    const std::string list_of_one = json_text(Json::array({to_json(columns, table.row(index))}));
    write(index == 0 ? "[" : ",");
    write(std::string_view(list_of_one).substr(1, list_of_one.rfind('}')));
  }
  write(table.rows() == 0 ? "[]\n" : "\n]\n");
}

bool writes_json(const CommandLine& line) {
  if (!line.has("output")) return line.has("json");
  if (!line.has("json")) return output_extension(line, {".csv", ".json", ".txt"}) == ".json";
  output_extension(line, {".json", ".txt"});
  return true;
}

void print_table(const MeasurementTable& table, const std::vector<std::string>& track_columns, bool with_files) {
  std::vector<std::string> shown{"start_s", "end_s",     "duration_s", "low_hz",    "high_hz",    "bandwidth_hz",
                                 "peak_hz", "peak_dbfs", "peak_s",     "band_dbfs", "centroid_hz"};
  shown.insert(shown.end(), track_columns.begin(), track_columns.end());
  for (const std::string& column : shown) fmt::print("{:>12} ", column);
  fmt::print(" {}label\n", with_files ? "file: " : "");
  const std::vector<std::string> columns = table.columns();
  for (std::size_t index = 0; index < table.rows(); ++index) {
    const auto row = table.row(index);
    const auto cell = [&](std::string_view name) { return row[std::ranges::find(columns, name) - columns.begin()]; };
    for (const std::string_view column : shown)
      fmt::print("{:12.{}f} ", cell(column).number.value(), column.ends_with("_s") ? 6 : 2);
    fmt::print(" {}\n", printable((with_files ? cell("file").text + ": " : "") + cell("label").text));
  }
}

}  // namespace

int run_measure(const Words& words, Caller& caller) {
  CommandLine line("hopscope measure INPUT... [--time A:B] [--freq LO:HI] [--labels FILE] [-o OUT.csv] [--json]",
                   "Measure a box of time and frequency, or every labelled box.", caller);
  line.output("A .csv or .json table with all measurements, in place of the short one on standard output", false);
  line.option("json", nullptr, "A JSON list, with an object for each box");
  line.option("tracks", "A,B", "Also pitch over each box's time, formants at its middle, or both: pitch,formants");
  add_label_options(line, "Measure each of these labels: a table, or 'saved' for each recording's own");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  const auto stop = caller.start_work();
  if (line.has("labels") && (line.has("time") || line.has("freq") || line.has("from") || line.has("to")))
    throw UsageError("--labels gives the boxes, so --time and --freq cannot.");
  const auto choice = read_settings(line);
  const auto engine = caller.engine(read_backend(line));
  engine->check_choice();
  const bool wants_json = writes_json(line);
  const ManyInputs inputs(line, stop);
  std::optional<OutputFile> output;
  if (const auto path = line.get("output")) {
    inputs.refuse_overwriting(*path);
    refuse_overwriting(line.get("labels").value_or(""), *path);
    output.emplace(*path);
  }

  LabelSource source(line, inputs.specs());
  const auto tracks_with = [&](const TrackSettings& settings) {
    return line.has("tracks") ? LabelTracks::parse(*line.get("tracks"), settings) : LabelTracks();
  };
  const std::vector<std::string> track_columns = tracks_with({}).columns();
  MeasurementTable table(track_columns);
  bool has_bad_labels = false;
  const int status = inputs.run([&](const Input& input, const Progress& progress) -> ManyInputs::Finish {
    const api::Call call{*engine, stop, progress};
    const Settings settings = settings_for(choice, line, input, call);
    api::require_plain_stft(settings, "measure");
    settings.channel.one(input.recording->channels());  // Refuses `all`.
    const auto own = std::make_shared<MeasurementTable>();
    const Warnings problems =
        api::add_measurements(*own, input, settings, source.of(input), line.get("labels").value_or(""),
                              tracks_with(settings.appearance.tracks.settings), call);
    return [&, own, problems, lead = inputs.size() > 1 ? fmt::format("'{}': ", input.spec.path.string()) : ""] {
      for (const std::string& problem : problems) caller.report_error(lead + problem);
      has_bad_labels = has_bad_labels || !problems.empty();
      table.append(std::move(*own));
    };
  });

  if (output) {
    write_table(table, wants_json, [&](std::string_view piece) { output->append(piece); });
    output->commit();
  } else if (line.has("json")) {
    write_table(table, true, [](std::string_view piece) { fmt::print("{}", piece); });
  } else {
    print_table(table, track_columns, inputs.size() > 1);
  }
  if (line.has("timing"))
    std::fputs(fmt::format("path: {}\ntotal: {:.3f} ms\n", engine->best()->name(), clock.elapsed_ms()).c_str(), stderr);
  return has_bad_labels ? 1 : status;
}

}  // namespace hopscope
