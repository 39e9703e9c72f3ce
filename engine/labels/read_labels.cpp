#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "engine/base/file.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/label_file.hpp"
#include "engine/labels/table.hpp"

namespace hopscope {
namespace {
using table::Row;

constexpr std::int64_t most_bytes = 256 << 20;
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

class TableReader {
 public:
  TableReader(std::string file_name, std::vector<Row> rows, char separator, Warnings& warnings)
      : file_name_(std::move(file_name)),
        rows_(std::move(rows)),
        separator_(separator),
        numbers_(separator),
        warnings_(warnings) {}

  LabelSet read_audacity() {
    for (const Row& row : rows_) {
      for (const std::size_t index : {1, row.cell(0) == "\\" ? 2 : 0}) numbers_.observe(row.cell(index));
    }
    LabelSet set;
    bool takes_frequencies = false;
    for (const Row& row : rows_) {
      if (row.cell(0) == "\\") {
        if (!std::exchange(takes_frequencies, false)) fail(row, "a line of frequencies follows no label");
        set_band(row, 1, 2, set.labels.back());
        continue;
      }
      Label label{number(row, 0, "start"), number(row, 1, "end")};
      for (std::size_t index = 2; index < row.cells.size(); ++index) {
        label.text += (index > 2 ? std::string(1, separator_) : "") + row.cells[index];
      }
      check_times(row, label);
      set.labels.push_back(std::move(label));
      takes_frequencies = true;
    }
    return set;
  }

  LabelSet read_table(const std::string& wanted_text_column) {
    const Row header = rows_.front();
    const Columns columns(header);
    if (columns.end == absent && columns.duration == absent)
      fail(header, "there is no column for the end time, such as 'End Time (s)'");
    std::erase_if(rows_, [&](const Row& row) { return row.cells == header.cells; });  // Joined tables repeat it.
    for (const Row& row : rows_) {
      for (const auto index : {columns.start, columns.end, columns.duration, columns.low, columns.high})
        numbers_.observe(row.cell(index));
    }
    const auto names = column_names(header);
    const auto text = text_column(header, columns, wanted_text_column);
    LabelSet set{{}, std::string(text == absent ? "" : names[text]), {}};
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (!columns.has(index) && index != text && !names[index].empty()) set.extra_columns.push_back(names[index]);
    }
    std::map<std::tuple<std::int64_t, double, double>, std::size_t> selections;
    for (const Row& row : rows_) {
      Label label = read_row(row, columns, names, text);
      const auto [known, is_new] =
          selections.try_emplace({label.selection, label.start_s, label.end_s}, set.labels.size());
      if (is_new || label.selection == 0) {
        set.labels.push_back(std::move(label));
      } else {
        merge(std::move(label), to_lower(row.cell(columns.view)).starts_with("spectrogram"), set.labels[known->second]);
      }
    }
    return set;
  }

 private:
  [[noreturn]] void fail(const Row& row, const std::string& cause) const {
    throw_file_error("read", file_name_, fmt::format("on line {}, {}", row.line, cause));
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
      const bool used =
          std::any_of(rows_.begin(), rows_.end(), [&](const Row& row) { return !row.cell(index).empty(); });
      if (name.empty() ? used : std::find(names.begin(), names.end(), name) != names.end()) {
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
      const auto has_words = [&](const Row& row) {
        return !row.cell(index).empty() && !table::Numbers::is_numeric(row.cell(index));
      };
      if (!columns.has(index) && !key.starts_with("begin") && !key.starts_with("end") &&
          key.find("file") == std::string::npos && std::any_of(rows_.begin(), rows_.end(), has_words)) {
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
  std::vector<Row> rows_;
  char separator_;
  table::Numbers numbers_;
  Warnings& warnings_;
};

}  // namespace

LabelSet parse_labels(std::string_view bytes, const std::string& file_name, Warnings& warnings,
                      const std::string& text_column) {
  const std::string text = to_utf8(bytes);
  if (trim(text).empty()) {
    warnings.push_back(fmt::format("'{}' is empty, so there are no labels.", file_name));
    return {};
  }
  if (trim(text).starts_with('{')) return parse_label_file(text, file_name);
  if (text.starts_with("PK\3\4"))
    throw_file_error("read", file_name, "it is a workbook; save it as CSV or tab-separated text");
  if (text.find('\0') != std::string::npos) throw_file_error("read", file_name, "it is not a text file of labels");
  // The separator is the one under which the table starts soonest; on a tie, the one least likely to be part of a cell.
  std::vector<Row> rows;
  std::size_t first = 0;
  char separator = 0;
  for (const char candidate : {'\t', ';', '|', ','}) {
    auto parsed = table::parse(text, candidate);
    const auto found = std::find_if(parsed.begin(), parsed.end(),
                                    [](const Row& row) { return is_header(row) || is_audacity_row(row); });
    if (found == parsed.end() || (!rows.empty() && rows[first].line <= found->line)) continue;
    first = found - parsed.begin();
    rows = std::move(parsed);
    separator = candidate;
  }
  if (rows.empty()) {
    throw_file_error(
        "read", file_name,
        "from line 1 on it has neither a header with 'Begin Time (s)' or 'start_s' nor rows of start, end and text");
  }
  const bool has_header = is_header(rows[first]);
  // What stands above is a title, unless it starts as a label does.
  auto kept = rows.begin() + static_cast<std::ptrdiff_t>(first);
  if (!has_header) kept = std::find_if(rows.begin(), kept, resembles_audacity_row);
  if (kept != rows.begin())
    warnings.push_back(fmt::format("The text above line {} of '{}' was taken for a title.", kept->line, file_name));
  rows.erase(rows.begin(), kept);
  TableReader reader(file_name, std::move(rows), separator, warnings);
  return has_header ? reader.read_table(text_column) : reader.read_audacity();
}

LabelSet read_labels(const std::filesystem::path& path, Warnings& warnings, const std::string& text_column) {
  const File file = File::open(path);
  if (file.size() > most_bytes) throw_file_error("read", file.name(), "label files are limited to 256 MiB");
  return parse_labels(file.read_text(0, file.size()), file.name(), warnings, text_column);
}

}  // namespace hopscope
