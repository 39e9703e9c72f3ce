#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "engine/base/file.hpp"
#include "engine/base/limits.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/label_file.hpp"
#include "engine/labels/table.hpp"

namespace hopscope {
namespace {
using table::Row;

constexpr std::size_t absent = -1;

/// "Begin Time (s)" and "begin_time_s" are both "begintimes".
std::string key_of(std::string_view name) {
  std::string key = to_lower(name);
  std::erase_if(key, [](unsigned char c) { return std::isalnum(c) == 0; });
  return key;
}

std::size_t find_column(const Row& header, std::initializer_list<std::string_view> keys) {
  for (const auto key : keys) {
    for (std::size_t index = 0; index < header.cells.size(); ++index) {
      if (key_of(header.cells[index]) == key) return index;
    }
  }
  return absent;
}

struct Columns {
  std::size_t start, end, duration, low, high, channel, selection, view;

  explicit Columns(const Row& header)
      : start(find_column(header, {"begintimes", "starts", "starttimes", "begintime", "starttime", "start", "begin",
                                   "onsets", "onset"})),
        end(find_column(header, {"endtimes", "ends", "endtime", "end", "stop", "offsets"})),
        duration(end == absent ? find_column(header, {"deltatimes", "durations", "duration"}) : absent),
        low(find_column(header,
                        {"lowfreqhz", "lowhz", "lowfreq", "lowfrequencyhz", "lowfrequency", "lowf", "low", "fmin"})),
        high(find_column(
            header, {"highfreqhz", "highhz", "highfreq", "highfrequencyhz", "highfrequency", "highf", "high", "fmax"})),
        channel(find_column(header, {"channel"})),
        selection(find_column(header, {"selection"})),
        view(find_column(header, {"view"})) {}

  bool has(std::size_t index) const {
    const std::array all{start, end, duration, low, high, channel, selection, view};
    return std::find(all.begin(), all.end(), index) != all.end();
  }
};

bool is_header(const Row& row) {
  return row.cells.size() > 1 && Columns(row).start != absent && !table::Numbers::is_numeric(row.cell(0));
}
bool is_audacity_row(const Row& row) {
  return table::Numbers::is_numeric(row.cell(0)) && table::Numbers::is_numeric(row.cell(1));
}

bool resembles_audacity_row(const Row& row) {
  return row.cell(0) == "\\" ||
         (row.cells.size() > 1 && (table::Numbers::is_numeric(row.cell(0)) || table::Numbers::is_numeric(row.cell(1))));
}

/// Reads the rows twice: once to see how numbers are written and what the columns hold, and once for the labels.
class TableReader {
 public:
  /// `rows` starts at the header, or at the first label where there is none.
  TableReader(std::string file_name, const table::RowReader& rows, const LabelReading& reading, Warnings& warnings)
      : file_name_(std::move(file_name)),
        rows_(rows),
        reading_(reading),
        numbers_(rows.separator()),
        warnings_(warnings) {}

  LabelSet read_audacity() {
    std::int64_t count = 0;
    for_each_row([&](const Row& row) {
      const bool has_frequencies = row.cell(0) == "\\";
      for (const std::size_t index : {1, has_frequencies ? 2 : 0}) numbers_.observe(row.cell(index));
      if (!has_frequencies) check_count(row, ++count);
    });

    LabelSet set;
    set.labels.reserve(count);
    bool takes_frequencies = false;
    for_each_row([&](const Row& row) {
      if (row.cell(0) == "\\") {
        if (!std::exchange(takes_frequencies, false)) fail(row, "a line of frequencies follows no label");
        set_band(row, 1, 2, set.labels.back());
        return;
      }
      Label label{number(row, 0, "start"), number(row, 1, "end")};
      for (std::size_t index = 2; index < row.cells.size(); ++index) {
        label.text += (index > 2 ? std::string(1, rows_.separator()) : "") + row.cells[index];
      }
      check_times(row, label);
      set.labels.push_back(std::move(label));
      takes_frequencies = true;
    });
    return set;
  }

  LabelSet read_table() {
    header_ = rows_.next();
    const Columns columns(*header_);
    if (columns.end == absent && columns.duration == absent)
      fail(*header_, "there is no column for the end time, such as 'End Time (s)'");
    const std::int64_t count = survey(columns);

    const auto names = column_names(*header_);
    const auto text = text_column(*header_, columns, reading_.text_column);
    LabelSet set{.text_column = std::string(text == absent ? "" : names[text])};
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (!columns.has(index) && index != text && !names[index].empty()) set.extra_columns.push_back(names[index]);
    }
    if (count * std::ssize(set.extra_columns) > limits::max_table_extra_cells) {
      throw FileError("read", file_name_,
                      fmt::format("it has {} rows of {} further columns, and the limit is {} such cells", count,
                                  set.extra_columns.size(), limits::max_table_extra_cells));
    }

    set.labels.reserve(count);
    std::map<std::tuple<std::int64_t, double, double>, std::size_t> selections;
    for_each_row([&](const Row& row) {
      Label label = read_row(row, columns, names, text);
      const std::size_t last = set.labels.size();
      const std::tuple key{label.selection, label.start_s, label.end_s};
      const std::size_t position = label.selection == 0 ? last : selections.try_emplace(key, last).first->second;
      if (position == last) {
        set.labels.push_back(std::move(label));
      } else {
        merge(std::move(label), to_lower(row.cell(columns.view)).starts_with("spectrogram"), set.labels[position]);
      }
    });
    return set;
  }

 private:
  struct ColumnContent {
    bool any = false;
    bool words = false;
  };

  void for_each_row(const std::function<void(const Row&)>& visit) const {
    table::RowReader rows = rows_;
    while (const auto row = rows.next()) {
      throw_if_stopped(reading_.stop);
      if (row->too_wide) fail(*row, fmt::format("there are more than {} cells", limits::max_table_columns));
      if (!header_ || row->cells != header_->cells) visit(*row);  // Joined tables repeat the header.
    }
  }

  /// Returns the number of rows.
  std::int64_t survey(const Columns& columns) {
    std::int64_t count = 0;
    contents_.resize(header_->cells.size());
    for_each_row([&](const Row& row) {
      check_count(row, ++count);
      for (const auto index : {columns.start, columns.end, columns.duration, columns.low, columns.high})
        numbers_.observe(row.cell(index));
      for (std::size_t index = 0; index < std::min(contents_.size(), row.cells.size()); ++index) {
        ColumnContent& content = contents_[index];
        if (row.cells[index].empty() || content.words || columns.has(index)) continue;
        content = {.any = true, .words = !table::Numbers::is_numeric(row.cells[index])};
      }
    });
    return count;
  }

  void check_count(const Row& row, std::int64_t count) const {
    if (count > limits::max_table_labels)
      fail(row, fmt::format("the limit of {} labels is passed", limits::max_table_labels));
  }

  [[noreturn]] void fail(const Row& row, const std::string& cause) const {
    throw FileError("read", file_name_, fmt::format("on line {}, {}", row.line, cause));
  }

  double number(const Row& row, std::size_t index, const char* what) const {
    const auto cell = row.cell(index);
    if (row.unclosed_quote) fail(row, "a quotation mark is not closed");
    if (const auto value = numbers_.read(cell)) return *value;
    if (cell.empty()) fail(row, fmt::format("the {} is missing", what));
    fail(row,
         fmt::format("the {} '{}' {}", what, cell.substr(0, 40),
                     table::Numbers::is_numeric(cell)
                         ? "could have a decimal or a thousands mark; write it with a decimal point and no grouping"
                         : "is not a number"));
  }

  void check_times(const Row& row, const Label& label) const {
    if (!std::isfinite(label.end_s)) fail(row, "the end is too large");
    if (label.end_s < label.start_s)
      fail(row, fmt::format("the end ({}) comes before the start ({})", label.end_s, label.start_s));
  }

  void set_band(const Row& row, std::size_t low, std::size_t high, Label& label) const {
    const auto frequency = [&](std::size_t index, const char* what) -> std::optional<double> {
      const auto key = key_of(row.cell(index));
      const double hz = key.empty() || key == "na" || key == "nan" || key == "null" ? -1 : number(row, index, what);
      return hz < 0 ? std::nullopt : std::optional(hz);
    };
    label.low_hz = frequency(low, "low frequency");
    label.high_hz = frequency(high, "high frequency");
    if (label.low_hz && label.high_hz && *label.high_hz < *label.low_hz)
      fail(row, "the high frequency is below the low one");
  }

  /// Unique. A column without a name gets one only if it has content.
  std::vector<std::string> column_names(const Row& header) const {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < header.cells.size(); ++index) {
      std::string name = table::unguard_formula(trim(header.cells[index]));
      for (const char* known : {"Begin File", "Begin Path", "File Offset (s)"}) {
        if (key_of(name) == key_of(known)) name = known;
      }
      if (name.empty() ? contents_[index].any : std::find(names.begin(), names.end(), name) != names.end()) {
        name = fmt::format("{} {}", name.empty() ? "Column" : name, index + 1);
      }
      names.push_back(name);
    }
    return names;
  }

  /// A column with a usual name, or else the first one of words that is not Raven's own.
  std::size_t text_column(const Row& header, const Columns& columns, const std::string& wanted) const {
    if (!wanted.empty()) {
      const auto index = find_column(header, {key_of(wanted)});
      if (index == absent) fail(header, fmt::format("there is no column '{}'", wanted));
      return index;
    }
    const auto usual = find_column(header, {"label", "annotation", "annotations", "text", "species", "commonname",
                                            "speciescode", "soundtype", "calltype", "class", "tags", "name"});
    for (std::size_t index = 0; index < header.cells.size() && usual == absent; ++index) {
      const auto key = key_of(header.cells[index]);
      if (!columns.has(index) && !key.starts_with("begin") && !key.starts_with("end") &&
          key.find("file") == std::string::npos && contents_[index].words) {
        return index;
      }
    }
    return usual;
  }

  Label read_row(const Row& row, const Columns& columns, const std::vector<std::string>& names,
                 std::size_t text) const {
    if (row.cells.size() > names.size())
      fail(row, fmt::format("there are {} cells, but the header names {}", row.cells.size(), names.size()));
    Label label{number(row, columns.start, "start")};
    label.end_s = columns.end != absent ? number(row, columns.end, "end")
                                        : label.start_s + number(row, columns.duration, "duration");
    check_times(row, label);
    set_band(row, columns.low, columns.high, label);
    label.text = table::unguard_formula(row.cell(text));
    const auto count = [&](std::size_t index, const char* what, double otherwise) {
      return row.cell(index).empty() ? otherwise : std::clamp(number(row, index, what), 0.0, 1e9);
    };
    if (!row.cell(columns.channel).empty() && number(row, columns.channel, "channel") < 0) {
      fail(row, fmt::format("the channel is {}, but channels count from 1", row.cell(columns.channel)));
    }
    label.channel = std::max(1, static_cast<int>(count(columns.channel, "channel", 1)));
    label.selection = static_cast<std::int64_t>(count(columns.selection, "selection number", 0));
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
      if (columns.has(index) || index == text || row.cells[index].empty()) continue;
      // Measurements get decimal points again, as Raven needs them.
      const bool has_comma = row.cells[index].find(',') != std::string::npos && names[index].ends_with(')');
      const auto value = has_comma ? numbers_.read(row.cells[index]) : std::nullopt;
      label.extra[names[index]] = value ? fmt::format("{}", *value) : table::unguard_formula(row.cells[index]);
    }
    return label;
  }

  /// Raven lists a selection once for each view, and only a spectrogram view is sure to have its frequencies.
  void merge(Label other, bool from_spectrogram, Label& label) {
    if (from_spectrogram || !label.high_hz)
      std::tie(label.low_hz, label.high_hz) = std::tie(other.low_hz, other.high_hz);
    if (label.text.empty()) label.text = other.text;
    if (!other.text.empty() && other.text != label.text) {
      warnings_.push_back(fmt::format("Selection {} has two texts; '{}' was kept and '{}' was not.", label.selection,
                                      label.text, other.text));
    }
    label.extra.merge(other.extra);
  }

  std::string file_name_;
  table::RowReader rows_;
  const LabelReading& reading_;
  std::optional<Row> header_;
  std::vector<ColumnContent> contents_;
  table::Numbers numbers_;
  Warnings& warnings_;
};

/// Moves on to the first row that fits, which next() then gives. Returns that row.
std::optional<Row> skip_to(table::RowReader& rows, bool (*fits)(const Row&), int before_line,
                           const std::stop_token& stop) {
  for (table::RowReader ahead = rows; auto row = ahead.next(); rows = ahead) {
    throw_if_stopped(stop);
    if (row->line >= before_line) break;
    if (fits(*row)) return row;
  }
  return std::nullopt;
}

LabelSet parse_table(std::string_view text, const std::string& file_name, Warnings& warnings,
                     const LabelReading& reading) {
  // The separator is the one under which the table starts soonest; on a tie, the one least likely to be part of a cell.
  std::optional<table::RowReader> rows;
  Row first{.line = std::numeric_limits<int>::max()};
  for (const char separator : {'\t', ';', '|', ','}) {
    table::RowReader candidate(text, separator);
    const auto starts_table = [](const Row& row) { return is_header(row) || is_audacity_row(row); };
    if (const auto found = skip_to(candidate, starts_table, first.line, reading.stop)) {
      first = *found;
      rows = candidate;
    }
  }
  if (!rows) {
    throw FileError(
        "read", file_name,
        "from line 1 on it has neither a header with 'Begin Time (s)' or 'start_s' nor rows of start, end and text");
  }

  // What stands above is a title, unless it starts as a label does.
  const bool has_header = is_header(first);
  table::RowReader from_top(text, rows->separator());
  if (!has_header) {
    rows = from_top;
    first = *skip_to(*rows, resembles_audacity_row, first.line + 1, reading.stop);
  }
  if (from_top.next()->line != first.line) {
    warnings.push_back(fmt::format("The text above line {} of '{}' was taken for a title.", first.line, file_name));
  }

  TableReader reader(file_name, *rows, reading, warnings);
  return has_header ? reader.read_table() : reader.read_audacity();
}

bool is_json(std::string_view utf8) { return trim(utf8).starts_with('{'); }

LabelSet parse_utf8(std::string_view text, const std::string& file_name, Warnings& warnings,
                    const LabelReading& reading) {
  if (trim(text).empty()) {
    warnings.push_back(fmt::format("'{}' is empty, so there are no labels.", file_name));
    return {};
  }
  if (is_json(text)) return parse_label_file(text, file_name, reading.stop).list->to_set();
  if (text.starts_with("PK\3\4"))
    throw FileError("read", file_name, "it is a workbook; save it as CSV or tab-separated text");
  if (text.find('\0') != std::string::npos) throw FileError("read", file_name, "it is not a text file of labels");
  return parse_table(text, file_name, warnings, reading);
}

}  // namespace

LabelSet parse_labels(std::string_view bytes, const std::string& file_name, Warnings& warnings,
                      const LabelReading& reading) {
  return parse_utf8(to_utf8(bytes), file_name, warnings, reading);
}

LabelSet read_labels(const std::filesystem::path& path, Warnings& warnings, const LabelReading& reading) {
  constexpr std::int64_t head_bytes = 256;
  const File file = File::open(path);
  const bool is_own_file = is_json(to_utf8(file.read_text(0, head_bytes)));
  const std::int64_t most_bytes = is_own_file ? limits::max_label_file_bytes : limits::max_label_table_bytes;
  if (file.size() > most_bytes) {
    throw FileError("read", file.name(),
                    fmt::format("label {} are limited to {} MiB", is_own_file ? "files" : "tables", most_bytes >> 20));
  }
  const std::string text = to_utf8(file.read_all(reading.stop));
  return parse_utf8(text, file.name(), warnings, reading);
}

}  // namespace hopscope
