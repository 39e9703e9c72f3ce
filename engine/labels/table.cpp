#include "engine/labels/table.hpp"

#include <algorithm>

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
    const auto digits_end = std::min(text.size(), text.find_first_not_of("0123456789", at + 1));
    const auto first_digit = text.find_first_not_of("+-");
    if (digits_end != at + 4 || at == first_digit || text[first_digit] == '0' || text.find(decimal) < at)
      return std::nullopt;
    if (at > first_digit + 3 && text.find(group, at + 1) == std::string::npos && text.size() < 9) return std::nullopt;
    text.erase(at, 1);
  }
  std::replace(text.begin(), text.end(), decimal, '.');
  return to_number(text);
}

bool looks_like_formula(std::string_view text) {
  const auto first = text.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::vector<Row> parse(std::string_view utf8, char separator) {
  const bool quotes_everything = utf8.starts_with('"');
  std::vector<Row> rows;
  int line = 1;
  for (std::size_t at = 0; at < utf8.size(); ++at, ++line) {
    Row row{line, {}};
    for (;; ++at) {
      const auto first = separator == '\t' ? at : std::min(utf8.size(), utf8.find_first_not_of(' ', at));
      const bool opens = utf8.substr(first).starts_with('"');
      const auto quoted = opens ? read_quoted(utf8, first, separator) : std::nullopt;
      if (quoted && quotes_are_syntax(quoted->content, separator, quotes_everything)) {
        line += static_cast<int>(std::count(quoted->content.begin(), quoted->content.end(), '\n'));
        row.cells.push_back(quoted->content);
        at = quoted->end;
      } else {
        const auto begin = at;
        while (!ends_cell(utf8, at, separator)) ++at;
        row.cells.emplace_back(trim(utf8.substr(begin, at - begin)));
        row.unclosed_quote = row.unclosed_quote || (opens && separator != '\t');
      }
      if (at >= utf8.size() || utf8[at] != separator) break;
    }
    if (utf8.substr(std::min(at, utf8.size())).starts_with("\r\n")) ++at;
    while (!row.cells.empty() && trim(row.cells.back()).empty()) row.cells.pop_back();
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

std::string quote(std::string_view text, char separator) {
  const auto as_read = parse("x" + std::string(1, separator) + std::string(text), separator);
  const bool plain_works = as_read.size() == 1 && as_read[0].cell(1) == text;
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
  return (looks_like_formula(text) && !to_number(text) ? "'" : "") + std::string(text);
}

std::string unguard_formula(std::string_view text) {
  return std::string(text.starts_with('\'') && looks_like_formula(text) ? text.substr(1) : text);
}

void Numbers::observe(std::string_view cell) {
  const auto text = without_spaces(cell);
  const bool with_point = read_with(text, '.').has_value();
  const bool with_comma = read_with(text, ',').has_value();
  decimal_points_ = decimal_points_ || (with_point && !with_comma);
  decimal_commas_ = decimal_commas_ || (with_comma && !with_point);
}

std::optional<double> Numbers::read(std::string_view cell) const {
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
  const auto text = without_spaces(cell);
  return read_with(text, '.') || read_with(text, ',');
}

}  // namespace hopscope::table
