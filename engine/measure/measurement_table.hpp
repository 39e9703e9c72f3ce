#pragma once

#include "engine/measure/measured_labels.hpp"

namespace hopscope {

/// The measurements of many inputs, with the labels' own columns. It keeps no input open.
class MeasurementTable {
 public:
  struct Cell {
    Cell(std::string text) : text(std::move(text)) {}
    Cell(double number, int decimals) : number(number), decimals(decimals) {}

    std::string text;
    std::optional<double> number;  ///< Unset for a text, and NaN for no value.
    int decimals = 0;
  };

  /// With these columns for the labels' further_hz.
  explicit MeasurementTable(std::vector<std::string> further_columns = {})
      : further_columns_(std::move(further_columns)) {}

  /// Leaves out the labels that have a problem, and returns a sentence for each. `extra_columns` are the labels' own.
  Warnings add(const Input& input, const Analysis& analysis, double a4_hz, const std::vector<MeasuredLabel>& measured,
               const std::vector<std::string>& extra_columns, const std::string& table_name = "");
  void append(MeasurementTable other);

  /// No two are the same.
  std::vector<std::string> columns() const;
  std::size_t rows() const { return rows_.size(); }
  std::vector<Cell> row(std::size_t index) const;
  std::string csv() const;

 private:
  struct Shared {
    Analysis analysis;
    double a4_hz = 0;
    double rate_hz = 0;
  };
  struct Row {
    MeasuredLabel measured;
    std::shared_ptr<const Shared> shared;
    std::string file;
    double file_start_s = 0;
    std::string start_time;
    std::string utc_offset;
    double interval_s = 0;
  };

  void add_columns(const std::vector<std::string>& columns);

  std::vector<std::string> further_columns_;
  std::vector<Row> rows_;
  std::vector<std::string> extra_columns_;
};

}  // namespace hopscope
