#include "app/label_source.hpp"

#include "app/console.hpp"
#include "app/options.hpp"
#include "engine/audio/folder.hpp"
#include "ui/figure/render_command.hpp"

namespace hopscope {

LabelSnapshot LabelSource::of(const Input& input) {
  const std::string path = line_.get("labels").value_or(saved_labels_word);
  const bool is_table = path != saved_labels_word && !path.ends_with(".json") && !has_recording_name(path);
  if (!is_shared_ || !is_table) return read_label_option(line_, input);

  const double rate_hz = input.recording->rate_hz();
  std::unique_lock lock(mutex_);
  if (!by_rate_.contains(rate_hz)) {
    LabelReading reading = read_column_options(line_);
    reading.rate_hz = rate_hz;
    Warnings warnings;
    by_rate_.emplace(rate_hz, read_labels(path, warnings, reading));
    if (by_rate_.size() == 1) warn(warnings);
  }
  const RowsByFile& rows = by_rate_.at(rate_hz);
  lock.unlock();
  return std::make_shared<const LabelList>(LabelList::of(rows.of(input.spec.arguments().front())));
}

}  // namespace hopscope
