#include "engine/tables/response_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/labels/columns.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/file.hpp"
#include "engine/settings/calibration_words.hpp"

namespace hopscope {
namespace {

/// "1,5 kHz" as "1,5" and "kHz". The number is empty for a cell that does not start with one.
struct NumberCell {
  std::string number;
  std::string unit;

  explicit NumberCell(std::string_view cell) {
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c == '%'; };
    auto end = static_cast<std::size_t>(std::ranges::find_if(cell, is_letter) - cell.begin());
    end = std::min({end, cell.find("µ"), cell.find("μ"), cell.find("°")});
    if (table::Numbers::is_numeric(cell)) end = cell.size();
    if (!table::Numbers::is_numeric(cell.substr(0, end))) return;
    number = cell.substr(0, end);
    unit = cell.substr(end);
  }
};

bool mentions(std::string_view words, std::initializer_list<std::string_view> parts) {
  const std::string key = key_of(words);
  return std::ranges::any_of(parts, [&](std::string_view part) { return key.find(part) != std::string::npos; });
}

bool is_row_of_numbers(const table::Row& row) {
  return std::ranges::count_if(row.cells, [](const std::string& cell) { return !NumberCell(cell).number.empty(); }) >=
             2 &&
         !NumberCell(*std::ranges::find_if_not(row.cells, &std::string::empty)).number.empty();
}

/// As opposed to a remark above or below the numbers. Reading it then names the fault.
bool is_broken_row_of_numbers(const table::Row& row, std::size_t usual_cells) {
  const auto has_letter = [](const std::string& cell) {
    return std::ranges::any_of(cell, [](unsigned char c) { return std::isalpha(c) != 0; });
  };
  const std::string& first = row.cells.front();
  return row.cells.size() <= usual_cells && !has_letter(first) &&
         (table::Numbers::is_numeric(first) ||
          (row.cells.size() == usual_cells && table::Numbers::is_numeric(row.cells.back())));
}

std::vector<table::Row> rows_of(std::string_view text, char separator) {
  std::vector<table::Row> rows;
  for (table::RowReader reader(text, separator); auto row = reader.next();) {
    if (separator == ' ') {
      // Runs of spaces part the cells, and a unit belongs to the number or the name before it.
      std::vector<std::string> cells;
      for (const std::string& word : row->cells) {
        const bool is_unit =
            word.starts_with('(') || word.starts_with('[') ||
            (!cells.empty() && table::Numbers::is_numeric(cells.back()) && NumberCell(word).number.empty());
        if (is_unit && !cells.empty()) {
          cells.back() += word;
        } else if (!word.empty() && word != "*" && word != "#") {
          cells.push_back(word);
        }
      }
      row->cells = cells;
    }
    if (!row->cells.empty()) rows.push_back(std::move(*row));
  }
  return rows;
}

class CurveReader {
 public:
  CurveReader(std::string file_name, std::string_view text) : file_name_(std::move(file_name)) {
    // The separator that finds most rows; on a tie, the one least likely to be part of a cell.
    std::vector<table::Row> all;
    for (const char separator : {'\t', ';', ',', ' '}) {
      std::vector<table::Row> rows = rows_of(text, separator);
      if (std::ranges::count_if(rows, is_row_of_numbers) <= std::ranges::count_if(all, is_row_of_numbers)) continue;
      all = std::move(rows);
      numbers_ = table::Numbers(separator);
    }

    auto first = std::ranges::find_if(all, is_row_of_numbers);
    if (first == all.end()) fail("it has no rows of a frequency and a level");
    auto end = std::find_if(all.rbegin(), all.rend(), is_row_of_numbers).base();
    const std::size_t cells = first->cells.size();
    while (first != all.begin() && is_broken_row_of_numbers(*std::prev(first), cells)) --first;
    while (end != all.end() && is_broken_row_of_numbers(*end, cells)) ++end;
    remarks_.assign(all.begin(), first);
    rows_.assign(first, end);
    for (const table::Row& row : rows_) {
      for (const std::string& cell : row.cells) numbers_.observe(NumberCell(cell).number);
    }
    find_columns();
  }

  ResponseCurve read() const {
    Response response;
    for (const table::Row& row : rows_) response.points.push_back({hz_in(row), db_in(row)});
    std::ranges::stable_sort(response.points, {}, &Response::Point::hz);

    ResponseCurve curve{response};
    const double at_1_khz_db = response.db_at(1000);
    const std::string unit = level_words_ + NumberCell(rows_.front().cell(level_)).unit;
    constexpr double hydrophones_below_db = -100;
    constexpr double largest_difference_db = 90;
    if (mentions(unit, {"vpa", "vupa"}) || at_1_khz_db < hydrophones_below_db) {
      const bool is_for_micropascal = mentions(unit, {"vupa"}) || !mentions(unit, {"vpa"});
      constexpr double pascal_db = 120;
      const double per_micropascal_db = at_1_khz_db - (is_for_micropascal ? 0 : pascal_db);
      // No microphone gives less than 0.1 mV/Pa.
      curve.reference =
          is_for_micropascal || at_1_khz_db < -80 || mentions(unit, {"uvpa"}) ? Reference::water : Reference::air;
      curve.sensitivity_db = curve.reference == Reference::water ? per_micropascal_db : at_1_khz_db;
      for (Response::Point& point : curve.response.points) point.db -= at_1_khz_db;
    } else if (mentions(unit, {"spl"})) {
      for (Response::Point& point : curve.response.points) point.db -= at_1_khz_db;  // Of a sweep at one level.
    }

    const auto is_too_large = [](const Response::Point& point) { return std::abs(point.db) > largest_difference_db; };
    if (std::ranges::any_of(curve.response.points, is_too_large))
      fail("its levels pass 90 dB; name their unit in the header, or give the differences from the calibration");
    return curve;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw FileError("read", file_name_, cause); }

  /// What the header, which may have a second row for units, says of a column.
  std::string heading_of(std::size_t column) const {
    std::string words;
    for (auto row = remarks_.rbegin(); row != remarks_.rend() && row - remarks_.rbegin() < 2; ++row) {
      const auto has_number = [](const std::string& cell) { return !NumberCell(cell).number.empty(); };
      const auto tells_frequency = [](const std::string& cell) {
        return mentions(cell, {"freq", "hz"}) || key_of(cell) == "f";
      };
      const bool is_remark = row->cells.size() < 2 || std::ranges::any_of(row->cells, has_number) ||
                             row->cells.front().find_first_of(":=") != std::string::npos;
      if (is_remark || (row != remarks_.rbegin() && std::ranges::none_of(row->cells, tells_frequency))) break;
      words.insert(0, std::string(row->cell(column)) + ' ');
    }
    return words;
  }

  void find_columns() {
    std::vector<std::size_t> frequencies;
    std::vector<std::size_t> levels;
    std::vector<std::size_t> unknown;
    const table::Row& first = *std::ranges::find_if(rows_, is_row_of_numbers);
    for (std::size_t column = 0; column < first.cells.size(); ++column) {
      const NumberCell cell(first.cells[column]);
      const std::string words = heading_of(column) + cell.unit;
      if (cell.number.empty() ||
          mentions(words, {"phase", "deg", "rad", "uncert", "toler", "error", "stdev", "delay"}) ||
          words.find("°") != std::string::npos)
        continue;
      if (mentions(words,
                   {"db", "vpa", "vupa", "level", "gain", "sens", "resp", "mag", "spl", "amplitude", "correct"})) {
        levels.push_back(column);
      } else {
        (mentions(words, {"freq", "hz"}) ? frequencies : unknown).push_back(column);
      }
    }

    // Without names they are frequency and level, and perhaps the phase, as microphones' files have them.
    if (frequencies.empty() && !unknown.empty()) frequencies.push_back(unknown.front());
    std::erase(unknown, frequencies.empty() ? 0 : frequencies.front());
    const bool has_names = !trim(heading_of(0)).empty();
    if (levels.empty() && !unknown.empty() && (unknown.size() == 1 || (unknown.size() == 2 && !has_names)))
      levels.push_back(unknown.front());
    if (frequencies.empty() || levels.size() != 1) {
      fail(fmt::format("it has {} that could be the level; leave one, named as in 'Frequency (Hz),Level (dB)'",
                       levels.size() + unknown.size() > 1 ? "several columns" : "no column"));
    }
    frequency_ = frequencies.front();
    level_ = levels.front();
    level_words_ = heading_of(level_);
    if (mentions(level_words_, {"correct"}))
      fail(
          "it lists corrections, whose sign differs from maker to maker; give the dB by which the recorder is more "
          "sensitive, as 'Level (dB)'");
  }

  double number_in(const table::Row& row, std::size_t column) const {
    const auto value = numbers_.read(NumberCell(row.cell(column)).number);
    if (!value)
      fail(
          fmt::format("line {} needs a frequency and a level, and has '{}'", row.line, row.cell(column).substr(0, 40)));
    return *value;
  }

  double hz_in(const table::Row& row) const {
    const std::string own_unit = key_of(NumberCell(row.cell(frequency_)).unit);
    const std::string unit = own_unit.empty() ? heading_of(frequency_) : own_unit;
    const double hz = number_in(row, frequency_) *
                      (mentions(unit, {"mhz"}) ? 1e6 : (mentions(unit, {"khz"}) || unit == "k" ? 1e3 : 1));
    if (hz < 0) fail(fmt::format("line {} has a negative frequency", row.line));
    return hz;
  }

  /// A sensitivity comes out re 1 V.
  double db_in(const table::Row& row) const {
    const std::string unit = level_words_ + NumberCell(row.cell(level_)).unit;
    const double value = number_in(row, level_);
    const double volts_db = mentions(unit, {"mvpa", "mvupa"}) ? -60 : (mentions(unit, {"uvpa", "uvupa"}) ? -120 : 0);
    if (mentions(unit, {"db"})) return value + volts_db;
    if (!mentions(unit, {"vpa", "vupa"})) {
      const bool has_other_unit = unit.find('%') != std::string::npos ||
                                  mentions(unit, {"linear", "ratio", "factor", "mv", "volt"}) ||
                                  !NumberCell(row.cell(level_)).unit.empty();
      if (has_other_unit)
        fail(fmt::format("the unit of '{}' is not known; use dB, or a sensitivity such as mV/Pa", trim(unit)));
      return value;
    }
    if (value <= 0)
      fail(fmt::format("line {} has a sensitivity that is not positive; if it is in dB, say so in the header",
                       row.line));
    return 20 * std::log10(value) + volts_db;
  }

  std::string file_name_;
  table::Numbers numbers_{','};
  std::vector<table::Row> remarks_;  ///< All that stands above the numbers.
  std::vector<table::Row> rows_;
  std::size_t frequency_ = 0;
  std::size_t level_ = 1;
  std::string level_words_;
};

}  // namespace

void ResponseCurve::add_to(SettingWords& words) const {
  words["response"] = response_text(response);
  if (!sensitivity_db || words.contains("calibration")) return;
  words["sensitivity"] = fmt::format("{}", *sensitivity_db);
  words["reference"] = name_of(reference);
}

ResponseCurve read_response(const std::filesystem::path& path) {
  constexpr std::int64_t most_bytes = 1 << 20;
  const File file = File::open(path);
  if (file.size() > most_bytes) throw FileError("read", file.name(), "a frequency response may have at most 1 MiB");
  return CurveReader(file.name(), to_utf8(file.read_text(0, file.size()))).read();
}

}  // namespace hopscope
