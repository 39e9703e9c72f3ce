#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "engine/audio/radio/radio.hpp"
#include "engine/audio/radio/sigmf.hpp"
#include "engine/base/table.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/textgrid.hpp"
#include "engine/labels/true_labels.hpp"
#include "engine/labels/verdicts.hpp"

namespace hopscope {
namespace {

/// At least six decimals, as Audacity writes, and more where the value needs them. Never an exponent.
std::string decimal(double value) {
  for (int decimals = 6;; ++decimals) {
    auto text = fmt::format("{:.{}f}", value, decimals);
    if (decimals >= 24 || to_number(text) == value) return text;
  }
}

std::string decimal_or_empty(std::optional<double> value) { return value ? decimal(*value) : ""; }

class Writer {
 public:
  Writer(LabelFormat format, Warnings& warnings)
      : format_(format), separator_(format == LabelFormat::csv ? ',' : '\t'), warnings_(warnings) {}

  /// Users' text as one cell.
  std::string cell(std::string text) {
    if (separator_ == '\t' && text.find_first_of("\t\r\n") != std::string::npos) {
      std::replace_if(
          text.begin(), text.end(), [](char c) { return c == '\t' || c == '\r' || c == '\n'; }, ' ');
      warnings_.push_back(
          fmt::format("Tabs and line breaks in '{}' became spaces, since this format cannot hold them.", text));
    }
    return format_ == LabelFormat::audacity ? text : table::quote(table::guard_formula(text), separator_);
  }
  void row(const std::vector<std::string>& cells) {
    text_ += fmt::format("{}\n", fmt::join(cells, std::string(1, separator_)));
  }
  void header(std::vector<std::string> cells, const LabelSet& set) {
    for (const auto& column : set.extra_columns) cells.push_back(cell(column));
    row(cells);
  }
  void label_row(std::vector<std::string> cells, const Label& label, const LabelSet& set) {
    cells.push_back(cell(label.text));
    for (const auto& column : set.extra_columns)
      cells.push_back(label.extra.contains(column) ? cell(label.extra.at(column)) : "");
    row(cells);
  }
  std::string take_text() { return std::move(text_); }

 private:
  LabelFormat format_;
  char separator_;
  Warnings& warnings_;
  std::string text_;
};

void write_raven(const LabelSet& set, const std::optional<FrequencyAxis>& axis, Writer& writer, Warnings& warnings) {
  writer.header({"Selection", "View", "Channel", "Begin Time (s)", "End Time (s)", "Low Freq (Hz)", "High Freq (Hz)",
                 writer.cell(set.text_column.empty() ? "Annotation" : set.text_column)},
                set);
  std::int64_t highest = 0;
  for (const auto& label : set.labels) highest = std::max(highest, label.selection);
  std::set<std::int64_t> used{0};
  for (const auto& label : set.labels) {
    const auto selection = used.insert(label.selection).second ? label.selection : ++highest;
    writer.label_row({std::to_string(selection), "Spectrogram 1", std::to_string(label.channel), decimal(label.start_s),
                      decimal(label.end_s), decimal_or_empty(axis ? label.box(*axis).low_hz : label.low_hz),
                      decimal_or_empty(axis ? label.box(*axis).high_hz : label.high_hz)},
                     label, set);
  }
  if (!axis && std::any_of(set.labels.begin(), set.labels.end(),
                           [](const Label& label) { return !label.low_hz || !label.high_hz; })) {
    warnings.emplace_back(
        "Some labels have no frequency limits and their cells are empty; give --rate to fill them in for Raven.");
  }
}

}  // namespace

void check_holds_files(LabelFormat format, std::size_t files) {
  if (files <= 1 || format == LabelFormat::csv || format == LabelFormat::raven) return;
  throw UsageError(fmt::format(
      "The {} format cannot say which of {} files a label is in; use csv or raven, or take one file at a time.",
      name_of(format), files));
}

std::string format_annotations(LabelSet set, const Input& input) {
  if (input.spec.timeline) throw UsageError("SigMF annotations belong to one file; open that by itself.");
  TimeBase base = input.info.time_base;
  base.rate_hz = input.recording->rate_hz();
  return radio::with_annotations(radio::sigmf_meta_of(input), label_markers(std::move(set), base),
                                 input.recording->frequencies());
}

std::string format_labels(LabelSet set, LabelFormat format, const std::optional<FrequencyAxis>& axis,
                          Warnings& warnings) {
  if (format == LabelFormat::sigmf)
    throw UsageError("SigMF annotations belong to one recording; write these as csv, and convert that with 'labels'.");
  const bool has_columns = format == LabelFormat::csv || format == LabelFormat::raven;
  for (Label& label : set.labels) {
    if (!has_columns && label.verdict == Verdict::rejected) label.text += " (rejected)";
  }
  if (has_columns) set = with_verdict_column(std::move(set));
  if (format == LabelFormat::textgrid) return format_textgrid(set, warnings);
  Writer writer(format, warnings);
  if (format == LabelFormat::raven) {
    write_raven(set, axis, writer, warnings);
  } else if (format == LabelFormat::csv) {
    writer.header({"start_s", "end_s", "low_hz", "high_hz", "channel", "label"}, set);
    for (const auto& label : set.labels) {
      writer.label_row({decimal(label.start_s), decimal(label.end_s), decimal_or_empty(label.low_hz),
                        decimal_or_empty(label.high_hz), std::to_string(label.channel)},
                       label, set);
    }
  } else {
    for (const auto& label : set.labels) {
      writer.row({decimal(label.start_s), decimal(label.end_s), writer.cell(label.text)});
      if (label.low_hz || label.high_hz)
        writer.row({"\\", decimal(label.low_hz.value_or(-1)), decimal(label.high_hz.value_or(-1))});
    }
    if (!set.extra_columns.empty()) {
      warnings.push_back(
          fmt::format("Audacity labels have no place for these columns: {}.", fmt::join(set.extra_columns, ", ")));
    }
  }
  return writer.take_text();
}

}  // namespace hopscope
