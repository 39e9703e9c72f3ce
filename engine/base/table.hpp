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
  bool too_wide = false;  ///< Cells past limits::max_table_columns were left out.

  /// Empty past the row's end.
  std::string_view cell(std::size_t index) const { return index < cells.size() ? std::string_view(cells[index]) : ""; }
};

/// A row whose cells last only until it is filled again. Filling it again and again allocates nothing.
struct RowView {
  std::vector<std::string_view> cells;
  Row unquoted;  ///< Holds the cells of a row that has quotes.

  std::string_view cell(std::size_t index) const { return index < cells.size() ? cells[index] : ""; }
};

/// Gives a text's rows one at a time, and leaves out those whose cells are all blank. Lines may end in LF, CRLF or CR.
/// A copy goes on from the same place, so a table can be read twice without being held in memory.
class RowReader {
 public:
  /// The text must outlive the reader. As a separator, a space stands for any run of spaces, and a line feed for none.
  RowReader(std::string_view utf8, char separator) : text_(utf8), separator_(separator) {}

  char separator() const { return separator_; }
  /// From the same place, taking quotes for text.
  RowReader without_quoting() const {
    RowReader reader = *this;
    reader.knows_quotes_ = false;
    return reader;
  }
  /// Nothing at the end of the text.
  std::optional<Row> next();
  /// The same for millions of rows. False at the end of the text.
  bool next(RowView& row);

 private:
  /// Any one line. False, and nothing is taken, where it has a quote.
  bool take_plain_line(std::vector<std::string_view>& cells);
  /// After a cell: whether another follows on its line.
  bool is_at_separator() const { return at_ < text_.size() && text_[at_] == separator_ && separator_ != '\n'; }
  std::string read_cell(Row& row);

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  int line_ = 1;
  std::size_t usual_cells_ = 0;  ///< Those of the last row.
  bool knows_quotes_ = true;
};

/// A cell that a RowReader gives back unchanged.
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
  /// The same, many times faster, for a cell that is only a number with the table's own decimal mark. Otherwise NaN.
  double read_plain(std::string_view cell) const;
  static bool is_numeric(std::string_view cell);

 private:
  char separator_;
  bool decimal_points_ = false;
  bool decimal_commas_ = false;
};

}  // namespace hopscope::table
