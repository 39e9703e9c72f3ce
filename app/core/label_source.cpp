#include "app/core/label_source.hpp"

#include <fmt/format.h>

#include "app/core/options.hpp"
#include "engine/audio/folder.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {

std::string read_required_labels(const CommandLine& line) {
  if (!line.has("labels")) throw UsageError("--labels is missing; give a table, or 'saved'.");
  return line.get("labels").value();
}

LabelSource::LabelSource(const CommandLine& line, const std::vector<InputSpec>& inputs, KeptCells kept)
    : line_(line), kept_(kept) {
  for (const InputSpec& input : inputs) recordings_.push_back(path_text(input.absolute_path()));
  if (line.has("recording") && inputs.size() > 1) throw UsageError("--recording is for one input.");
}

LabelSnapshot LabelSource::of(const Input& input) {
  const std::string path = line_.get("labels").value_or(saved_labels_word);
  const bool is_table = path != saved_labels_word && !path.ends_with(".json") && !has_recording_name(path);
  if (recordings_.size() == 1 || !is_table) return read_label_option(line_, input, kept_);

  const double rate_hz = input.recording->rate_hz();
  std::unique_lock lock(mutex_);
  if (!by_rate_.contains(rate_hz)) {
    LabelReading reading = read_column_options(line_, kept_);
    reading.rate_hz = rate_hz;
    Warnings warnings;
    RowsByFile rows(wanted_labels(line_, read_labels(path, warnings, reading), kept_), path, recordings_);
    if (const std::size_t others = rows.rows_of_others(); others > 0)
      warnings.push_back(fmt::format("{} of the table's labels belong to other files and were left out.", others));
    by_rate_.emplace(rate_hz, std::move(rows));
    if (by_rate_.size() == 1) line_.caller().warn_of_each(warnings);
  }
  const RowsByFile& rows = by_rate_.at(rate_hz);
  lock.unlock();
  return std::make_shared<const LabelList>(LabelList::of(rows.of(path_text(input.spec.absolute_path()))));
}

}  // namespace hopscope
