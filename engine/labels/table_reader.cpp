#include "engine/labels/table_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/audio/folder.hpp"
#include "engine/base/limits.hpp"
#include "engine/labels/columns.hpp"
#include "engine/labels/file_columns.hpp"

namespace hopscope {
namespace {
using table::Row;

constexpr std::size_t absent = Columns::absent;

/// "1:30.5" or "1:02:03,5", in seconds.
std::optional<double> read_clock(std::string_view cell) {
  std::string text(trim(cell));
  std::ranges::replace(text, ',', '.');
  const auto parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  double seconds = 0;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto value = to_number(parts[index]);
    const char* const allowed = index + 1 == parts.size() ? "0123456789." : "0123456789";
    if (!value || parts[index].find_first_not_of(allowed) != std::string_view::npos || (index > 0 && *value >= 60))
      return std::nullopt;
    seconds = 60 * seconds + *value;
  }
  return seconds;
}

/// "01:02:30" or "00:01:02;15", whose last part counts frames of video.
std::optional<double> read_timecode(std::string_view cell, double frames_per_s, bool drops_frames) {
  const std::size_t last_mark = cell.find_last_of(":;");
  std::string clock(cell.substr(0, last_mark));
  std::ranges::replace(clock, ';', ':');
  const auto whole_s = read_clock(clock);
  const auto frames = to_number(cell.substr(last_mark + 1));
  if (!whole_s || !frames || *frames < 0 || *frames >= frames_per_s) return std::nullopt;

  // At 29.97 and the like, a timecode's second has a whole number of frames and so lasts a little longer. Dropping two
  // numbers in nine minutes of ten makes up for that.
  const double counted_per_s = std::round(frames_per_s);
  const double minutes = std::floor(*whole_s / 60);
  const double dropped = drops_frames ? counted_per_s / 15 * (minutes - std::floor(minutes / 10)) : 0;
  const double true_per_s = counted_per_s == frames_per_s ? frames_per_s : counted_per_s / 1.001;
  return (*whole_s * counted_per_s + *frames - dropped) / true_per_s;
}

/// Reads the rows twice: once to see how numbers are written and what the columns hold, and once for the labels.
class TableReader {
 public:
  TableReader(std::string file_name, const FoundTable& table, const LabelReading& reading)
      : file_name_(std::move(file_name)),
        rows_(table.rows),
        reading_(reading),
        header_(table.header),
        repeated_(table.repeated),
        numbers_(table.rows.separator()) {}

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
        set_band(row, {1}, {2}, set.labels.back());
        return;
      }
      Label label{seconds(row, {0}, "start"), seconds(row, {1}, "end")};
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
    const Columns columns(*header_);
    rate_column_ = columns.rate;
    time_format_column_ = columns.time_format;
    const std::int64_t count = survey(columns);

    const auto names = column_names(*header_);
    const auto text = text_column(*header_, columns, reading_.text_column);
    LabelSet set{.text_column = std::string(text == absent ? "" : names[text])};
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (columns.has(index) || index == text || names[index].empty() || !is_kept(index, names[index])) continue;
      set.extra_columns.push_back(names[index]);
      kept_.push_back(index);
    }
    if (count * std::ssize(set.extra_columns) > limits::max_table_extra_cells) {
      throw FileError("read", file_name_,
                      fmt::format("it has {} rows of {} further columns, and the limit is {} such cells", count,
                                  set.extra_columns.size(), limits::max_table_extra_cells));
    }

    set.labels.reserve(count);
    const FileColumns files(set);
    std::map<std::tuple<std::int64_t, double, double, int, std::string>, Selection> selections;
    for_each_row([&](const Row& row) {
      Label label = read_row(row, columns, names, text);
      const std::string view(row.cell(columns.view));
      if (label.selection == 0 || view.empty() || !has_several_views_) return set.labels.push_back(std::move(label));

      // Joined tables repeat their numbers, but one selection has each view only once, and only one text.
      Selection& known = selections[{label.selection, label.start_s, label.end_s, label.channel, files.path_of(label)}];
      const auto agrees = [&](const Label& other) {
        return label.text.empty() || other.text.empty() || label.text == other.text;
      };
      if (!known.views.empty() && known.views.insert(view).second && agrees(set.labels[known.position])) {
        merge(std::move(label), to_lower(view).starts_with("spectrogram"), set.labels[known.position]);
      } else {
        known = {set.labels.size(), {view}};
        set.labels.push_back(std::move(label));
      }
    });
    return set;
  }

 private:
  /// A label that Raven may list again.
  struct Selection {
    std::size_t position = 0;
    std::set<std::string> views;
  };

  struct ColumnContent {
    bool any = false;
    bool words = false;
    bool files = false;  ///< As far as its first cell tells.
  };

  bool is_kept(std::size_t index, const std::string& name) const {
    if (reading_.kept_cells != KeptCells::of_detections) return true;
    const std::string key = key_of(name);
    return contents_[index].files || names_file(name) || name == file_offset_column || rank_as_score(name) ||
           key == verdict_column || key == key_of(renamed_column);
  }

  void for_each_row(const std::function<void(const Row&)>& visit) const {
    table::RowReader rows = rows_;
    while (const auto row = rows.next()) {
      throw_if_stopped(reading_.stop);
      if (row->too_wide) fail(*row, fmt::format("there are more than {} cells", limits::max_table_columns));
      if (row->cells != repeated_) visit(*row);
    }
  }

  /// Returns the number of rows.
  std::int64_t survey(const Columns& columns) {
    std::int64_t count = 0;
    contents_.resize(header_->cells.size());
    std::string first_view;
    for_each_row([&](const Row& row) {
      check_count(row, ++count);
      if (count == 1) first_view = row.cell(columns.view);
      has_several_views_ = has_several_views_ || row.cell(columns.view) != first_view;
      for (const auto column : {columns.start, columns.end, columns.duration, columns.low, columns.high})
        numbers_.observe(row.cell(column.index));
      for (std::size_t index = 0; index < std::min(contents_.size(), row.cells.size()); ++index) {
        ColumnContent& content = contents_[index];
        if (row.cells[index].empty() || content.words || content.files || columns.has(index)) continue;
        content.files = !content.any && has_recording_name(row.cells[index]);
        content.any = true;
        content.words =
            !content.files && !table::Numbers::is_numeric(row.cells[index]) && !has_recording_name(row.cells[index]);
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

  double seconds(const Row& row, Columns::Column column, const char* what) const {
    const std::string format = to_lower(row.cell(time_format_column_));
    if (!format.empty() && format != "decimal") return seconds_in_format(row, column.index, format, what);
    if (const auto clock_s = read_clock(row.cell(column.index))) return *clock_s;
    const double value = number(row, column.index, what);
    // Dividing gives 1.1 for 1100 ms, where multiplying would be off in the last digit.
    if (column.unit > 0) return column.unit < 1 ? value / std::round(1 / column.unit) : value * column.unit;

    const double rate_hz = row.cell(rate_column_).empty() ? reading_.rate_hz : number(row, rate_column_, "sample rate");
    if (rate_hz <= 0)
      throw UsageError({fmt::format("'{}' counts in samples, so it needs ", file_name_), Setting{"rate"}, "."});
    return value / rate_hz;
  }

  /// "75 fps", "29.97 fps drop" or "44100 hz".
  double seconds_in_format(const Row& row, std::size_t index, const std::string& format, const char* what) const {
    const double per_s = to_number(format.substr(0, format.find_first_not_of("0123456789."))).value_or(0);
    if (per_s > 0 && format.ends_with("hz")) return number(row, index, what) / per_s;
    if (per_s <= 0 || format.find("fps") == std::string::npos)
      fail(row, fmt::format("the time format '{}' cannot be read; export the times as decimal or as samples",
                            row.cell(time_format_column_)));

    const bool drops_frames = format.find("drop") != std::string::npos && format.find("non") == std::string::npos;
    const auto time_s = read_timecode(row.cell(index), per_s, drops_frames);
    if (!time_s) fail(row, fmt::format("the {} '{}' is no time at {}", what, row.cell(index).substr(0, 40), format));
    return *time_s;
  }

  void check_times(const Row& row, const Label& label) const {
    if (!std::isfinite(label.end_s) || !std::isfinite(label.start_s)) fail(row, "the end is too large");
    if (label.end_s < label.start_s)
      fail(row, fmt::format("the end ({}) comes before the start ({})", label.end_s, label.start_s));
  }

  void set_band(const Row& row, Columns::Column low, Columns::Column high, Label& label) const {
    const auto frequency = [&](Columns::Column column, const char* what) -> std::optional<double> {
      const auto key = key_of(row.cell(column.index));
      if (key.empty() || key == "na" || key == "nan" || key == "null") return std::nullopt;
      const double hz = number(row, column.index, what) * column.unit;
      if (!std::isfinite(hz)) fail(row, fmt::format("the {} is too large", what));
      // Audacity's sign for none. Other negative frequencies are those of IQ.
      return hz == -column.unit ? std::nullopt : std::optional(hz);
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
    const auto usual = columns.text;
    for (std::size_t index = 0; index < header.cells.size() && usual == absent; ++index) {
      const auto key = key_of(header.cells[index]);
      if (!columns.has(index) && !key.starts_with("begin") && !key.starts_with("end") &&
          !names_file(header.cells[index]) && key.find("file") == std::string::npos && contents_[index].words) {
        return index;
      }
    }
    return usual;
  }

  Label read_row(const Row& row, const Columns& columns, const std::vector<std::string>& names,
                 std::size_t text) const {
    if (row.cells.size() > names.size())
      fail(row, fmt::format("there are {} cells, but the header names {}", row.cells.size(), names.size()));
    Label label{seconds(row, columns.start, "start")};
    label.end_s = columns.end.exists() ? seconds(row, columns.end, "end") : label.start_s;
    if (columns.duration.exists()) label.end_s += seconds(row, columns.duration, "duration");
    check_times(row, label);
    set_band(row, columns.low, columns.high, label);
    const bool falls_back = row.cell(text).empty() && text == columns.text;
    label.text = table::unguard_formula(row.cell(falls_back ? columns.fallback_text : text));
    const auto count = [&](std::size_t index, const char* what, double otherwise) {
      return row.cell(index).empty() ? otherwise : std::clamp(number(row, index, what), 0.0, 1e9);
    };
    if (!row.cell(columns.channel).empty() && number(row, columns.channel, "channel") < 0) {
      fail(row, fmt::format("the channel is {}, but channels count from 1", row.cell(columns.channel)));
    }
    label.channel = std::max(1, static_cast<int>(count(columns.channel, "channel", 0)) + 1 - columns.first_channel);
    label.selection = static_cast<std::int64_t>(count(columns.selection, "selection number", 0));
    if (reading_.kept_cells != KeptCells::all) label.extra[line_column] = std::to_string(row.line);
    for (const std::size_t index : kept_) {
      if (row.cell(index).empty()) continue;
      // Measurements get decimal points again, as Raven needs them.
      const bool has_comma = row.cells[index].find(',') != std::string::npos && names[index].ends_with(')');
      const auto value = has_comma ? numbers_.read(row.cells[index]) : std::nullopt;
      label.extra[names[index]] = value ? fmt::format("{}", *value) : table::unguard_formula(row.cells[index]);
    }
    return label;
  }

  /// Raven lists a selection once for each view, and only a spectrogram view is sure to have its frequencies.
  static void merge(Label other, bool from_spectrogram, Label& label) {
    if (from_spectrogram || !label.high_hz)
      std::tie(label.low_hz, label.high_hz) = std::tie(other.low_hz, other.high_hz);
    if (label.text.empty()) label.text = other.text;

    label.extra.merge(other.extra);
  }

  std::string file_name_;
  table::RowReader rows_;
  const LabelReading& reading_;
  std::optional<Row> header_;
  std::vector<std::string> repeated_;
  std::size_t rate_column_ = absent;
  std::size_t time_format_column_ = absent;
  std::vector<ColumnContent> contents_;
  bool has_several_views_ = false;
  std::vector<std::size_t> kept_;  ///< The columns that are a label's further cells.
  table::Numbers numbers_;
};

}  // namespace

bool looks_like_time(std::string_view cell) { return table::Numbers::is_numeric(cell) || read_clock(cell); }

LabelSet read_rows(const FoundTable& table, const std::string& file_name, const LabelReading& reading) {
  TableReader reader(file_name, table, reading);
  return table.header ? reader.read_table() : reader.read_audacity();
}

}  // namespace hopscope
