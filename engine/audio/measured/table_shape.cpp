#include "engine/audio/measured/table_shape.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "engine/audio/measured/headings.hpp"
#include "engine/audio/measured/stamps.hpp"
#include "engine/base/limits.hpp"

namespace hopscope::measured {
namespace {

using table::Row;
using Field = TableShape::Field;

/// A letter for each cell of a row: n for a number, s for a stamp, t for text, and _ for nothing.
std::string pattern_of(const Row& row) {
  std::string pattern;
  for (const std::string& cell : row.cells) {
    if (is_missing(cell)) {
      pattern += '_';
    } else if (Stamp::parse_in_any_order(cell)) {
      pattern += 's';
    } else {
      pattern += table::Numbers::is_numeric(cell) ? 'n' : 't';
    }
  }
  return pattern;
}

/// Remarks after the last value come and go, so they do not count.
std::string_view up_to_last_value(std::string_view pattern) {
  return pattern.substr(0, pattern.find_last_of("ns") + 1);
}

/// A text's first rows under one separator.
struct Reading {
  char separator;
  std::vector<Row> rows;
  std::vector<std::string> patterns;
  std::string usual;  ///< The commonest pattern with a value.
  std::size_t first_usual = 0;

  static std::optional<Reading> of(std::string_view text, char separator) {
    constexpr std::size_t most_rows = 2000;
    constexpr std::size_t enough_alike = 300;
    Reading reading{separator};
    std::map<std::string, std::size_t> counts;
    std::size_t most = 0;
    table::RowReader reader(text, separator);
    for (auto row = reader.next(); row && reading.rows.size() < most_rows && most < enough_alike; row = reader.next()) {
      const std::string own(up_to_last_value(reading.patterns.emplace_back(pattern_of(*row))));
      reading.rows.push_back(std::move(*row));
      if (own.empty() || ++counts[own] < most) continue;
      most = counts[own];
      reading.usual = own;
    }
    if (most < limits::min_size || most < reading.rows.size() / 20) return std::nullopt;
    reading.first_usual =
        std::ranges::find(reading.patterns, reading.usual, up_to_last_value) - reading.patterns.begin();
    return reading;
  }

  std::ptrdiff_t count(char letter) const { return std::ranges::count(patterns[first_usual], letter); }
  /// A wrong separator leaves several values together as one text.
  std::ptrdiff_t values() const { return count('n') + count('s'); }
  bool is_split() const { return patterns[first_usual].size() > 1; }
};

/// "0,05" and "-0,5" are one number each, and so is any "1,5" under a single heading.
bool commas_are_decimal_marks(const Reading& by_comma) {
  if (by_comma.usual != "nn") return false;
  const bool has_one_heading = by_comma.first_usual == 1 && by_comma.rows.front().cells.size() == 1 &&
                               !by_comma.rows.front().cell(0).starts_with('#');
  bool has_sign_of_one_number = has_one_heading;
  for (const Row& row : std::span(by_comma.rows).subspan(by_comma.first_usual)) {
    const std::string_view whole = row.cell(0);
    const std::string_view decimals = row.cell(1);
    if (whole.find('.') != std::string::npos || decimals.find('.') != std::string::npos || decimals.starts_with('-'))
      return false;
    const bool has_leading_zero = decimals.size() > 1 && decimals.starts_with('0');
    has_sign_of_one_number = has_sign_of_one_number || has_leading_zero || whole == "-0";
  }
  return has_sign_of_one_number;
}

std::optional<Reading> best_reading(std::string_view text) {
  const auto splitting = [&](char separator) {
    auto reading = Reading::of(text, separator);
    return reading && reading->is_split() ? reading : std::nullopt;
  };
  for (const char separator : {'\t', ';', '|'}) {
    if (auto reading = splitting(separator)) return reading;
  }
  auto by_comma = splitting(',');
  if (by_comma && commas_are_decimal_marks(*by_comma)) by_comma.reset();
  if (by_comma && by_comma->count('t') == 0) return by_comma;
  auto by_space = splitting(' ');
  if (by_comma && (!by_space || by_space->count('t') > 0 || by_space->values() < 2)) return by_comma;
  if (by_space && by_space->count('t') < by_space->values()) return by_space;
  return Reading::of(text, '\n');
}

/// pandas heads columns that have no names with their numbers.
bool only_counts_columns(const Row& row) {
  const std::size_t first = row.cell(0).empty() ? 1 : 0;
  for (std::size_t cell = first; cell < row.cells.size(); ++cell) {
    if (row.cells[cell] != std::to_string(cell - first)) return false;
  }
  return first == 1 || row.cells.size() > 2;
}

/// The samples may begin with rows that lack some values, or that have text beside them.
std::size_t first_row_of_samples(const Reading& reading, const std::vector<Field>& fields) {
  const auto letter = [&](std::size_t row, const Field& field) {
    return field.cell < reading.patterns[row].size() ? reading.patterns[row][field.cell] : '_';
  };
  const auto fits = [&](std::size_t row, const Field& field) {
    return letter(row, field) == reading.usual[field.cell];
  };
  const auto texts_in = [&](std::size_t row) {
    return std::ranges::count_if(fields, [&](const Field& field) { return letter(row, field) == 't'; });
  };
  const auto has_values = [&](std::size_t row) {
    const auto fitting = std::ranges::count_if(fields, [&](const Field& field) { return fits(row, field); });
    // "Rate", "1000" above a table whose first column is empty or text is no row of it.
    const bool is_named_value = reading.patterns[row].starts_with('t') && fitting < std::ssize(fields);
    return fitting > 0 && texts_in(row) == 0 && !is_named_value;
  };
  std::size_t first = reading.first_usual;
  while (first > 0 && has_values(first - 1)) --first;

  // A sensor that is still starting may write a word. Under a row of headings, such rows are samples too.
  std::size_t first_with_time = first;
  while (first_with_time > 0 && fits(first_with_time - 1, fields.front())) --first_with_time;
  if (first_with_time > 0 && texts_in(first_with_time - 1) == std::ssize(fields)) first = first_with_time;
  return first == 0 && only_counts_columns(reading.rows.front()) ? 1 : first;
}

/// A logger that is still starting may garble the time. Such rows begin with a digit, unlike one of gains, and lie
/// between the headings and the row `first`. Returns the highest of them, or else `first`.
std::size_t first_garbled_row(const Reading& reading, std::size_t first) {
  const auto is_garbled = [&](std::size_t row) {
    const std::string_view pattern = up_to_last_value(reading.patterns[row]);
    return pattern.starts_with('t') &&
           std::isdigit(static_cast<unsigned char>(reading.rows[row].cell(0).front())) != 0 &&
           pattern.substr(1) == up_to_last_value(reading.usual).substr(1);
  };
  std::size_t row = first;
  while (row > 0 && is_garbled(row - 1)) --row;
  return row > 0 && up_to_last_value(reading.patterns[row - 1]).empty() ? row : first;
}

/// Without the mark of a comment, and with a unit that a space has parted from its name put back.
std::vector<std::string> headings_in(const Row& row, char separator) {
  std::vector<std::string> headings;
  for (std::string_view cell : row.cells) {
    if (headings.empty() && cell.starts_with('#')) cell = trim(cell.substr(1));
    if (separator == ' ' && cell.empty()) continue;
    const bool is_unit = cell.starts_with('(') || cell.starts_with('[');
    if (separator == ' ' && is_unit && !headings.empty() && !title_in(headings.back()).name.empty()) {
      headings.back().append(cell);
    } else {
      headings.emplace_back(cell);
    }
  }
  return headings;
}

/// One for each field, or none where this row cannot be of headings or units.
std::vector<std::string> words_over_fields(const Row& row, const TableShape& shape) {
  const std::vector<std::string> headings = headings_in(row, shape.separator);
  if (shape.separator == ' ' && headings.size() != shape.first_rows.front().cells.size()) return {};
  const bool is_fact = headings.size() == 1 && title_in(headings[0]).name.find_first_of(":=") != std::string::npos;
  if (is_fact || (shape.separator == '\n' && row.cell(0).find_first_of(",\t") != std::string::npos)) return {};

  std::vector<std::string> words;
  words.reserve(shape.fields.size());
  for (const Field& field : shape.fields) words.push_back(field.cell < headings.size() ? headings[field.cell] : "");
  const auto is_text = [](const std::string& word) { return !word.empty() && !table::Numbers::is_numeric(word); };
  const bool is_named_value = words.size() == 2 && rate_stated_by(words[0], words[1], shape.separator);
  const bool fills_the_row = 2 * std::ranges::count(words, "") <= std::ssize(words) && headings.size() > 1;
  const bool fits = shape.fields.size() == 1 || fills_the_row;
  return fits && !is_named_value && std::ranges::any_of(words, is_text) ? words : std::vector<std::string>();
}

/// Under a row of names, a row of short words is one of units, where at least one is plainly a unit.
bool are_units(const std::vector<std::string>& words) {
  const auto is_plainly_a_unit = [](const std::string& word) {
    constexpr auto usual = std::to_array<std::string_view>(
        {"-",   "v",  "mv", "uv", "µv", "volt", "volts", "ma",   "g",    "pa",    "kpa",
         "bar", "kn", "mm", "%",  "°c", "rpm",  "m/s",   "mm/s", "m/s2", "m/s^2", "m/s²"});
    return (!word.empty() && title_in(word).name.empty()) || std::ranges::count(usual, to_lower(word)) > 0;
  };
  return seconds_per(words.front()) || std::ranges::any_of(words, is_plainly_a_unit);
}

/// Such as each channel's gain, or samples whose time cannot be read. Whole numbers may well be names.
bool are_values(const std::vector<std::string>& words) {
  const auto has_decimals = [](const std::string& word) { return word.find_first_of(".,") != std::string::npos; };
  const auto later = std::span(words).subspan(1);
  return later.size() > 1 && std::ranges::all_of(later, table::Numbers::is_numeric) &&
         std::ranges::any_of(later, has_decimals);
}

void find_titles(TableShape& shape) {
  const std::vector<Row>& above = shape.preamble;
  const auto words_at = [&](std::size_t rows_up) {
    return rows_up <= above.size() ? words_over_fields(above[above.size() - rows_up], shape)
                                   : std::vector<std::string>();
  };
  std::vector<std::string> names = words_at(1);
  std::vector<std::string> units;
  if (auto higher = words_at(2); !higher.empty() && !names.empty()) {
    if (are_units(names)) {
      units = std::exchange(names, std::move(higher));
    } else if (are_values(names) && !are_values(higher)) {
      names = std::move(higher);
    }
  }
  for (const Row& row : above) {
    const auto words = words_in(row.cell(0));
    const bool names_units = std::ranges::count(words, "unit") + std::ranges::count(words, "units") > 0;
    if (!names_units || words.front() == "x" || words.front() == "horizontal" || !units.empty()) continue;
    for (const Field& field : shape.fields) units.emplace_back(field.cell > 0 ? row.cell(field.cell) : "");
  }

  for (std::size_t index = 0; index < shape.fields.size(); ++index) {
    ChannelTitle& title = shape.fields[index].title;
    if (!names.empty()) title = title_in(names[index]);
    if (units.empty() || !title.unit.empty()) continue;
    const ChannelTitle bracketed = title_in(units[index]);
    title.unit = bracketed.name.empty() ? bracketed.unit : units[index];
    if (is_missing(title.unit)) title.unit.clear();
  }
}

/// A value stands after its name in the same cell, in the next cell, or in the cell below.
void find_facts(TableShape& shape) {
  constexpr std::size_t most_facts = 100;
  const auto offer = [&](std::string_view name, std::string_view value) {
    if (!shape.stated_rate_hz) shape.stated_rate_hz = rate_stated_by(name, value, shape.separator);
  };
  for (std::size_t index = 0; index < shape.preamble.size(); ++index) {
    const Row& row = shape.preamble[index];
    std::string line;
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
      const std::string_view text = row.cells[cell];
      if (const auto mark = text.find_first_of(":="); mark != std::string::npos)
        offer(text.substr(0, mark), text.substr(mark + 1));
      const std::string_view after = row.cell(cell + 2);
      offer(text, std::string(row.cell(cell + 1)).append(table::Numbers::is_numeric(after) ? "" : after));
      offer(text, row.cell(cell + 1));
      if (index + 1 < shape.preamble.size()) offer(text, shape.preamble[index + 1].cell(cell));
      line.append(line.empty() ? "" : " ").append(text);
    }
    // A line such as "# Sample rate: 1,5 kHz" may have been split anywhere.
    if (shape.separator == ' ' || shape.separator == '\n') {
      const auto mark = line.find_first_of(":=,;\t");
      if (mark != std::string::npos) offer(line.substr(0, mark), line.substr(mark + 1));
    }
    if (index < most_facts) shape.facts.push_back({"heading", line});
  }
}

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr auto words = std::to_array<std::string_view>(
      {"", "-", "--", "?", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "inf", "-inf", "∞", "-∞"});
  return cell.size() < 5 && std::ranges::count(words, to_lower(cell)) > 0;
}

std::optional<TableShape> TableShape::find(std::string_view head) {
  auto reading = best_reading(head);
  if (!reading) return std::nullopt;

  TableShape shape{.separator = reading->separator, .has_text_column = reading->count('t') > 0};
  const auto later = std::span(reading->patterns).subspan(reading->first_usual);
  const std::size_t width = std::ranges::max(later, {}, &std::string::size).size();
  reading->usual.resize(width, '_');
  for (std::size_t cell = 0; cell < width; ++cell) {
    const auto rows_with = [&](char letter) {
      return std::ranges::count_if(later,
                                   [&](const std::string& row) { return cell < row.size() && row[cell] == letter; });
    };
    // A slower sensor fills its column only now and then.
    char& letter = reading->usual[cell];
    if (letter == '_' && rows_with('n') >= limits::min_size && rows_with('t') == 0) letter = 'n';
    if (letter == 'n' || letter == 's') shape.fields.push_back({cell, letter == 's'});
  }

  const std::size_t first = first_row_of_samples(*reading, shape.fields);
  const auto first_garbled = reading->rows.begin() + std::ptrdiff_t(first_garbled_row(*reading, first));
  shape.preamble.assign(reading->rows.begin(), first_garbled);
  shape.first_rows.assign(reading->rows.begin() + std::ptrdiff_t(first), reading->rows.end());
  shape.first_line = first_garbled->line;
  find_titles(shape);
  find_facts(shape);
  return shape;
}

}  // namespace hopscope::measured
