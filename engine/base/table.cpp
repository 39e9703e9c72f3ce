#include "engine/base/table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"

namespace hopscope::table {
namespace {

bool ends_cell(std::string_view text, std::size_t at, char separator) {
  return at >= text.size() || text[at] == separator || text[at] == '\n' || text[at] == '\r';
}

struct Quoted {
  std::string content;
  std::size_t end;
};

std::optional<Quoted> read_quoted(std::string_view text, std::size_t at, char separator) {
  std::string content;
  for (++at; at < text.size(); ++at) {
    if (text[at] == '"' && text.substr(at, 2) != "\"\"") {
      const auto end = std::min(text.size(), text.find_first_not_of(' ', at + 1));
      return ends_cell(text, end, separator) ? std::optional(Quoted{content, end}) : std::nullopt;
    }
    content += text[at];
    if (text[at] == '"') ++at;
  }
  return std::nullopt;
}

/// Audacity and Raven never quote, so in their tab-separated files quotes are usually part of the text. They are
/// a spreadsheet's where it had a reason for them; and they never swallow other cells.
bool quotes_are_syntax(const std::string& content, char separator, bool quotes_everything) {
  if (separator != '\t') return true;
  return content.find('\t') == std::string::npos &&
         (quotes_everything || content.find_first_of("\",\n") != std::string::npos);
}

std::string without_spaces(std::string_view cell) {
  std::string text(trim(cell));
  for (const std::string_view space : {" ", "\u00A0", "\u202F", "'", "\u2019"}) {
    for (auto at = text.find(space); at != std::string::npos; at = text.find(space)) {
      const auto digits = text.substr(at + space.size(), 4).find_first_not_of("0123456789");
      const bool groups =
          at == 0 || at + space.size() == text.size() || digits == 3 || text.size() == at + space.size() + 3;
      if (!groups) return text;
      text.erase(at, space.size());
    }
  }
  return text.starts_with("\u2212") ? '-' + text.substr(3) : text;
}

/// The number where `decimal` is the decimal mark and the other mark may only group thousands.
std::optional<double> read_with(std::string text, char decimal) {
  const char group = decimal == '.' ? ',' : '.';
  for (auto at = text.find(group); at != std::string::npos; at = text.find(group)) {
    const auto first_digit = text.find_first_not_of("+-");
    const auto digits_end = std::min(text.size(), text.find_first_not_of("0123456789", at + 1));
    // A group mark has three digits after it, some before it that do not start with 0, and no decimal mark before it.
    const bool groups =
        digits_end == at + 4 && at != first_digit && text[first_digit] != '0' && text.find(decimal) > at;
    // "1234,567" has too many digits before its only mark. Longer texts are what is left once marks have been erased.
    constexpr std::size_t shortest_with_two_groups = 9;
    const bool is_lone_mark = text.find(group, at + 1) == std::string::npos && text.size() < shortest_with_two_groups;
    if (!groups || (at > first_digit + 3 && is_lone_mark)) return std::nullopt;
    text.erase(at, 1);
  }
  std::replace(text.begin(), text.end(), decimal, '.');
  return to_number(text);
}

/// Most cells are only digits and a point, and need no look for other marks.
std::optional<double> plain_number(std::string_view cell) {
  const auto is_plain = [](char c) { return (c >= '0' && c <= '9') || c == '.'; };
  return std::ranges::all_of(cell, is_plain) ? to_number(cell) : std::nullopt;
}

bool looks_like_formula(std::string_view text) {
  const auto first = text.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::string RowReader::read_cell(Row& row) {
  const auto first = separator_ == '\t' ? at_ : std::min(text_.size(), text_.find_first_not_of(' ', at_));
  const bool opens_quote = knows_quotes_ && text_.substr(first).starts_with('"');
  const auto quoted = opens_quote ? read_quoted(text_, first, separator_) : std::nullopt;
  if (quoted && quotes_are_syntax(quoted->content, separator_, text_.starts_with('"'))) {
    line_ += static_cast<int>(std::count(quoted->content.begin(), quoted->content.end(), '\n'));
    at_ = quoted->end;
    return quoted->content;
  }

  if (separator_ == ' ') at_ = first;
  const auto begin = at_;
  while (!ends_cell(text_, at_, separator_)) ++at_;
  if (opens_quote && separator_ != '\t') row.unclosed_quote = true;
  return std::string(trim(text_.substr(begin, at_ - begin)));
}

std::optional<Row> RowReader::next() {
  while (at_ < text_.size()) {
    Row row{.line = line_};
    row.cells.reserve(usual_cells_);
    for (bool has_more = true; has_more; ++at_) {
      std::string cell = read_cell(row);
      if (std::ssize(row.cells) < limits::max_table_columns) {
        row.cells.push_back(std::move(cell));
      } else if (!cell.empty()) {
        row.too_wide = true;
      }
      has_more = is_at_separator();
    }
    if (at_ < text_.size() && text_.substr(at_ - 1).starts_with("\r\n")) ++at_;
    ++line_;

    usual_cells_ = row.cells.size();
    while (!row.cells.empty() && trim(row.cells.back()).empty()) row.cells.pop_back();
    if (!row.cells.empty()) return row;
  }
  return std::nullopt;
}

bool RowReader::take_plain_line(std::vector<std::string_view>& cells) {
  // Copies, since the compiler must assume that storing a cell changes the members.
  const std::string_view text = text_;
  const char separator = separator_;
  const char highest_mark = std::max(separator, '"');
  std::size_t at = at_;
  cells.clear();
  for (bool has_more = true; has_more; ++at) {
    const std::size_t begin = at;
    for (; at < text.size(); ++at) {
      if (text[at] > highest_mark) continue;
      if (text[at] == '"') return false;
      if (ends_cell(text, at, separator)) break;
    }
    const std::size_t size = at - begin;
    const bool is_bare = size > 0 && text[begin] > ' ' && text[at - 1] > ' ';
    if (is_bare) cells.emplace_back(&text[begin], size);
    if (!is_bare && (size > 0 || separator != ' ')) cells.push_back(trim(text.substr(begin, size)));
    has_more = at < text.size() && text[at] == separator && separator != '\n';
  }
  at_ = at;
  if (at_ < text_.size() && text_[at_ - 1] == '\r' && text_[at_] == '\n') ++at_;
  ++line_;
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return true;
}

bool RowReader::next(RowView& row) {
  while (at_ < text_.size()) {
    if (!take_plain_line(row.cells)) {
      row.unquoted = next().value_or(Row());
      row.cells.assign(row.unquoted.cells.begin(), row.unquoted.cells.end());
    }
    if (!row.cells.empty()) return true;
  }
  return false;
}

std::string quote(std::string_view text, char separator) {
  const std::string as_second_cell = std::string{'x', separator}.append(text);
  RowReader reader(as_second_cell, separator);
  const bool plain_works = reader.next()->cell(1) == text && !reader.next();
  // Spreadsheets in many countries split at semicolons too.
  if (separator == '\t' ? plain_works || !text.starts_with('"')
                        : plain_works && text.find_first_of("\";\t") == std::string_view::npos) {
    return std::string(text);
  }
  std::string quoted = "\"";
  for (const char c : text) quoted += c == '"' ? "\"\"" : std::string(1, c);
  return quoted + '"';
}

std::string guard_formula(std::string_view text) {
  // A number, or a zone such as +02:00, calls nothing.
  const auto is_zone = [&] {
    return text.size() == 6 && text[3] == ':' && text.find_first_not_of("0123456789:", 1) == std::string_view::npos &&
           text.find_first_of("+-") == 0;
  };
  return std::string(looks_like_formula(text) && !to_number(text) && !is_zone() ? "'" : "").append(text);
}

std::string unguard_formula(std::string_view text) {
  return std::string(text.starts_with('\'') && looks_like_formula(text) ? text.substr(1) : text);
}

void Numbers::observe(std::string_view cell) {
  const auto is_mark = [](char c) { return c == ',' || c == '.'; };
  if (std::ranges::none_of(cell, is_mark) ||
      (decimal_points_ && cell.find(',') == std::string_view::npos && std::ranges::count(cell, '.') == 1))
    return;
  const auto text = without_spaces(cell);
  const bool with_point = read_with(text, '.').has_value();
  const bool with_comma = read_with(text, ',').has_value();
  decimal_points_ = decimal_points_ || (with_point && !with_comma);
  decimal_commas_ = decimal_commas_ || (with_comma && !with_point);
}

double Numbers::read_plain(std::string_view cell) const {
  std::array<char, 32> with_point;
  if (decimal_commas_) {
    if (decimal_points_ || cell.size() > with_point.size() || cell.find('.') != std::string_view::npos) return NAN;
    std::ranges::replace_copy(cell, with_point.begin(), ',', '.');
    cell = {with_point.data(), cell.size()};
  }
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  const bool is_whole_cell = error == std::errc() && end == cell.data() + cell.size();
  return is_whole_cell && std::isfinite(value) ? value : NAN;
}

std::optional<double> Numbers::read(std::string_view cell) const {
  if (const auto plain = plain_number(cell); plain && !decimal_commas_) return plain;
  const auto text = without_spaces(cell);
  const auto with_point = read_with(text, '.');
  const auto with_comma = read_with(text, ',');
  if (!with_point || !with_comma || with_point == with_comma) return with_point ? with_point : with_comma;
  if (decimal_points_ != decimal_commas_) return decimal_points_ ? with_point : with_comma;
  if (decimal_points_) return std::nullopt;
  if (text.find('.') != std::string::npos) return with_point;
  return separator_ == ';' ? with_comma : std::nullopt;
}

bool Numbers::is_numeric(std::string_view cell) {
  if (plain_number(cell)) return true;
  const auto text = without_spaces(cell);
  return read_with(text, '.') || read_with(text, ',');
}

}  // namespace hopscope::table
