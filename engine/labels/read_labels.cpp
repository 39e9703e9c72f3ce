// Finds out what kind of text a file of labels is, and where its table starts.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/audio/folder.hpp"
#include "engine/audio/radio/sigmf.hpp"
#include "engine/base/limits.hpp"
#include "engine/labels/columns.hpp"
#include "engine/labels/elan.hpp"
#include "engine/labels/label_file.hpp"
#include "engine/labels/table_reader.hpp"
#include "engine/labels/textgrid.hpp"
#include "engine/labels/time_unit.hpp"
#include "engine/labels/true_labels.hpp"
#include "engine/labels/verdicts.hpp"
#include "engine/opening/opening.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/file.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {
using table::Row;
using table::RowReader;

/// On a tie, the one least likely to be part of a cell comes first.
constexpr std::array separators{'\t', ';', '|', ','};
constexpr int any_line = std::numeric_limits<int>::max();

bool is_header(const Row& row) {
  return row.cells.size() > 1 && !looks_like_time(row.cell(0)) && Columns(row).start.exists();
}
bool is_audacity_row(const Row& row) { return looks_like_time(row.cell(0)) && looks_like_time(row.cell(1)); }
bool has_number(const Row& row) { return row.cells.size() > 1 && std::ranges::any_of(row.cells, looks_like_time); }

bool resembles_audacity_row(const Row& row) {
  return row.cell(0) == "\\" ||
         (row.cells.size() > 1 && (looks_like_time(row.cell(0)) || looks_like_time(row.cell(1))));
}

/// The first row that fits, with the one above it.
struct Place {
  RowReader at;  ///< Its next() gives the row.
  RowReader after;
  Row row;
  std::optional<Row> above;
};

std::optional<Place> find_row(RowReader rows, bool (*fits)(const Row&), int before_line, const std::stop_token& stop) {
  std::optional<Row> above;
  for (RowReader ahead = rows; auto row = ahead.next(); rows = ahead) {
    throw_if_stopped(stop);
    if (row->line >= before_line) break;
    if (fits(*row)) return Place{rows, ahead, *row, above};
    above.swap(row);
  }
  return std::nullopt;
}

/// Under the separator that finds one soonest.
std::optional<Place> find_row(std::string_view text, bool (*fits)(const Row&), const std::stop_token& stop) {
  std::optional<Place> first;
  for (const char separator : separators) {
    if (auto found = find_row({text, separator}, fits, first ? first->row.line : any_line, stop))
      first = std::move(found);
  }
  return first;
}

bool all_rows(RowReader rows, const std::function<bool(const Row&)>& holds) {
  while (const auto row = rows.next()) {
    if (!holds(*row)) return false;
  }
  return true;
}

/// Start, end and text between spaces, as in a .lab file, with tabs in their place. Nothing for any other text.
std::optional<std::string> with_tabs_for_spaces(std::string_view text) {
  std::string tabbed;
  for (const std::string_view whole_line : split(text, text.find('\n') != std::string_view::npos ? '\n' : '\r')) {
    std::string_view line = trim(whole_line);
    for (int count = 0; count < 2 && !trim(whole_line).empty(); ++count) {
      const std::string_view word = line.substr(0, line.find(' '));
      if (word.find(',') != std::string_view::npos || !looks_like_time(word)) return std::nullopt;
      tabbed.append(word) += '\t';
      line = trim(line.substr(word.size()));
    }
    tabbed.append(line) += '\n';
  }
  return tabbed;
}

/// Audacity writes six decimals, where a spreadsheet drops the zeros. It never quotes, so its quotes are text.
bool is_from_audacity(const RowReader& rows) {
  const auto has_six_decimals = [](std::string_view cell) {
    const std::size_t mark = cell.find_first_of(".,");
    return mark != std::string_view::npos && cell.size() - mark > 6;
  };
  return rows.separator() == '\t' &&
         all_rows(rows.without_quoting(), [&](const Row& row) { return has_six_decimals(row.cell(1)); });
}

/// Sonic Visualiser writes time, value and duration without a header. Taken for ends, such values run over the next
/// row.
bool may_hold_values(const RowReader& rows) {
  double last_end = std::numeric_limits<double>::infinity();
  bool has_fraction = false;
  const auto suits = [&](const Row& row) {
    const auto start = to_number(row.cell(0));
    const auto end = to_number(row.cell(1));
    const auto third = to_number(row.cell(2));
    if (!start || !end || !third) return false;
    has_fraction = has_fraction || *third != std::floor(*third) || *end < *start;
    return std::exchange(last_end, *end) > *start || *end < *start;
  };
  return rows.separator() == ',' && all_rows(rows, suits) && has_fraction;
}

class TableFinder {
 public:
  TableFinder(std::string_view text, const std::string& file_name, const LabelReading& reading, Warnings& warnings)
      : text_(text), file_name_(file_name), reading_(reading), warnings_(warnings) {}

  std::string written_with(const std::vector<std::string>& names, const FurtherCells& cells_of_line) const {
    const FoundTable table = find();
    if (!table.header) throw FileError("use", file_name_, "it has no header, and so no place for another column");
    return write_rows(table, names, cells_of_line, reading_.stop);
  }

  LabelSet read() const {
    const FoundTable table = find();
    LabelSet set = read_rows(table, file_name_, reading_);
    if (table.header && is_elan_header(*table.header)) return with_elan_tiers(set);

    const auto units_per_s = unnamed_units_per_s(set, table, file_name_, reading_);
    if (!units_per_s)
      ask(table.rows, table.repeated,
          "its times are too large for seconds, and it does not say whether they are milliseconds or samples");
    for (Label& label : set.labels) {
      label.start_s /= *units_per_s;
      label.end_s /= *units_per_s;
    }
    return set;
  }

 private:
  FoundTable find() const {
    RowReader tabbed(text_, '\t');
    if (const auto header = reading_.column_names.empty() ? header_of_elan_export(tabbed) : std::nullopt) {
      for (RowReader ahead = tabbed; ahead.next()->line < header->line;) tabbed = ahead;
      return {.rows = tabbed, .header = header};
    }
    const auto starts_table = [](const Row& row) { return is_header(row) || is_audacity_row(row); };
    auto place = find_row(text_, starts_table, reading_.stop);
    if (place && is_header(place->row)) return under_header(place->after, place->row);

    if (!place) place = find_row(text_, has_number, reading_.stop);
    if (!place) {
      throw FileError(
          "read", file_name_,
          "from line 1 on it has neither a header with 'Begin Time (s)' or 'start_s' nor rows of start, end and text");
    }
    const RowReader from_top(text_, place->at.separator());
    if (auto sooner = find_row(from_top, resembles_audacity_row, place->row.line, reading_.stop)) place = sooner;

    // What stands above is a title, unless it has a cell for each column.
    const auto& above = place->above;
    if (above && above->cells.size() >= std::min<std::size_t>(3, place->row.cells.size()))
      return under_header(place->at, *above);
    return without_header(*place);
  }

  void warn_of_title(const RowReader& rows, int first_line) const {
    if (RowReader(text_, rows.separator()).next()->line != first_line)
      warnings_.push_back(fmt::format("The text above line {} of '{}' was taken for a title.", first_line, file_name_));
  }

  Row renamed(Row header) const {
    header.cells.resize(std::max(header.cells.size(), reading_.column_names.size()));
    for (std::size_t index = 0; index < reading_.column_names.size(); ++index) {
      if (!reading_.column_names[index].empty()) header.cells[index] = reading_.column_names[index];
    }
    return header;
  }

  [[noreturn]] void ask(RowReader rows, const std::vector<std::string>& header, const std::string& cause) const {
    constexpr std::size_t shown_rows = 5;
    UnknownColumns error(file_name_, cause);
    error.header = header;
    for (auto row = rows.next(); row && error.rows.size() < shown_rows; row = rows.next())
      error.rows.push_back(row->cells);
    throw std::move(error);
  }

  FoundTable under_header(const RowReader& rows, const Row& header) const {
    const Row named = renamed(header);
    const Columns columns(named);
    if (!columns.is_understood()) {
      constexpr std::size_t most_named = 12;
      ask(rows, header.cells,
          fmt::format(
              "on line {}, the header '{}{}' has no column for the {}", header.line,
              fmt::join(std::span(named.cells).first(std::min(most_named, named.cells.size())), ", "),
              named.cells.size() > most_named ? ", …" : "",
              columns.start.exists() ? "end time, such as 'End Time (s)'" : "start time, such as 'Begin Time (s)'"));
    }
    if (!is_elan_header(header)) warn_of_title(rows, header.line);
    return {.rows = rows, .header = named, .repeated = header.cells};
  }

  FoundTable without_header(const Place& place) const {
    const RowReader& rows = place.at;
    if (!reading_.column_names.empty())
      return under_header(rows, {.line = place.row.line, .cells = std::vector<std::string>(place.row.cells.size())});

    const auto is_instant = [](const Row& row) {
      return row.cells.size() <= 2 && looks_like_time(row.cell(0)) && !looks_like_time(row.cell(1));
    };
    if (all_rows(rows, is_instant)) return under_header(rows, {.line = place.row.line, .cells = {"time", "label"}});
    if (!resembles_audacity_row(place.row))
      ask(rows, {}, "it has no header, and its rows do not begin with a start and an end");
    if (may_hold_values(rows))
      ask(rows, {},
          "it has no header, and its columns are ambiguous: start, end and text, or time, value and duration");

    warn_of_title(rows, place.row.line);
    return {.rows = is_from_audacity(rows) ? rows.without_quoting() : rows};
  }

  std::string_view text_;
  const std::string& file_name_;
  const LabelReading& reading_;
  Warnings& warnings_;
};

bool is_json(std::string_view utf8) { return trim(utf8).starts_with('{'); }

bool is_recording(const std::filesystem::path& path, std::string_view head) {
  return has_at(head, 8, "WAVE") || (has_recording_name(path_text(path)) && head.find('\0') != std::string_view::npos &&
                                     !head.starts_with("\xFF\xFE"));
}

LabelSet parse_utf8(std::string_view text, const std::string& file_name, Warnings& warnings,
                    const LabelReading& reading) {
  if (trim(text).empty()) {
    warnings.push_back(fmt::format("'{}' is empty, so there are no labels.", file_name));
    return {};
  }
  if (is_json(text)) {
    const LabelFile file = parse_label_file(text, file_name, reading.stop);
    return (reading.time_base ? on_time_base(file, *reading.time_base) : file).list->to_set();
  }
  if (is_textgrid(text)) return parse_textgrid(text, file_name);
  if (is_eaf(text)) return parse_eaf(text, file_name);
  if (text.starts_with("PK\3\4"))
    throw FileError("read", file_name, "it is a workbook; save it as CSV or tab-separated text");
  if (text.find('\0') != std::string::npos) throw FileError("read", file_name, "it is not a text file of labels");

  const auto tabbed = with_tabs_for_spaces(text);
  LabelSet set = with_verdicts_from_column(
      TableFinder(tabbed ? std::string_view(*tabbed) : text, file_name, reading, warnings).read());
  if (reading.kept_cells == KeptCells::of_detections) return set;
  return with_true_names(std::move(set));
}

}  // namespace

LabelSet parse_labels(std::string_view bytes, const std::string& file_name, Warnings& warnings,
                      const LabelReading& reading) {
  return parse_utf8(to_utf8(bytes), file_name, warnings, reading);
}

LabelSet read_labels(const std::filesystem::path& path, Warnings& warnings, const LabelReading& reading) {
  if (radio::has_sigmf_name(path)) {
    const auto rate_hz = reading.rate_hz > 0 ? std::optional(reading.rate_hz) : std::nullopt;
    const FileInfo info = radio::sigmf_info(radio::SigmfFiles(path, 1, reading.stop), rate_hz);
    if (info.markers.empty()) warnings.push_back(fmt::format("'{}' holds no annotations.", path.string()));
    return marker_labels(info.markers, info.time_base);
  }
  constexpr std::int64_t head_bytes = 256;
  const File file = File::open(path);
  const std::string head = file.read_text(0, head_bytes);
  if (is_recording(path, head)) {
    const FileInfo info = open_any({path}, reading.stop).info;
    if (info.markers.empty()) warnings.push_back(fmt::format("'{}' holds no markers.", file.name()));
    return marker_labels(info.markers, reading.time_base.value_or(info.time_base));
  }

  const bool is_own_file = is_json(to_utf8(head));
  const bool takes_less_memory = is_own_file || reading.kept_cells == KeptCells::of_detections;
  const std::int64_t most_bytes = takes_less_memory ? limits::max_label_file_bytes : limits::max_label_table_bytes;
  if (file.size() > most_bytes) {
    throw FileError("read", file.name(),
                    fmt::format("label {} are limited to {} MiB", is_own_file ? "files" : "tables", most_bytes >> 20));
  }
  const std::string text = to_utf8(file.read_all(reading.stop));
  return parse_utf8(text, file.name(), warnings, reading);
}

std::string with_further_columns(const std::filesystem::path& path, const LabelReading& reading,
                                 const std::vector<std::string>& names, const FurtherCells& cells_of_line) {
  const File file = File::open(path);
  const std::string text = to_utf8(file.read_all(reading.stop));
  const auto tabbed = with_tabs_for_spaces(text);
  Warnings told_on_reading;
  return TableFinder(tabbed ? std::string_view(*tabbed) : text, file.name(), reading, told_on_reading)
      .written_with(names, cells_of_line);
}

}  // namespace hopscope
