#pragma once

#include <optional>
#include <string>
#include <vector>

/// Delimited text, as programs write it and as spreadsheets save it again.
namespace hopscope::table {

struct Row {
  int line = 0;  ///< From 1.
  std::vector<std::string> cells;
  bool unclosed_quote = false;

  /// Empty past the row's end.
  std::string_view cell(std::size_t index) const { return index < cells.size() ? std::string_view(cells[index]) : ""; }
};

/// Leaves out rows whose cells are all blank. Lines may end in LF, CRLF or CR.
std::vector<Row> parse(std::string_view utf8, char separator);

/// A cell that parse gives back unchanged.
std::string quote(std::string_view text, char separator);

/// An apostrophe in front of text that a spreadsheet would run as a formula, and the way back.
std::string guard_formula(std::string_view text);
std::string unguard_formula(std::string_view text);

/// Reads numbers with either decimal mark. Cells such as 1,234 take their meaning from the table's other cells.
class Numbers {
 public:
  explicit Numbers(char separator) : separator_(separator) {}
  void observe(std::string_view cell);
  /// Nothing for text, and for a number that could mean two things.
  std::optional<double> read(std::string_view cell) const;
  static bool is_numeric(std::string_view cell);

 private:
  char separator_;
  bool decimal_points_ = false;
  bool decimal_commas_ = false;
};

}  // namespace hopscope::table
