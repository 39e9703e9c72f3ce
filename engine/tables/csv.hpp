#pragma once

#include <string>

namespace hopscope {

/// A CSV table in the making, for R, pandas and spreadsheets alike.
class CsvText {
 public:
  /// Quoted where need be, and never a formula.
  CsvText& text(std::string_view cell);
  /// Quicker, for our own words, which need neither.
  CsvText& plain(std::string_view cell) {
    text_.append(cell) += ',';
    return *this;
  }
  /// Empty for NaN.
  CsvText& number(double value, int decimals);
  void end_row();

  /// What has been written since the last call.
  std::string take();

 private:
  std::string text_;
};

}  // namespace hopscope
