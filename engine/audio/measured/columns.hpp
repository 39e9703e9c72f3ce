#pragma once

#include <optional>
#include <vector>

#include "engine/audio/containers/layout.hpp"

/// Measured data as its file holds it, before anything is made of it.
namespace hopscope::measured {

struct Column {
  ChannelTitle title;
  std::vector<double> values;  ///< NaN where one is missing.
  enum class Kind {
    numbers,
    times_of_day,  ///< In seconds, counted on past midnight.
    dates,         ///< In seconds since 1970: in UTC where `utc_offset_min` is set, and else by the file's clock.
  };
  Kind kind = Kind::numbers;
  std::optional<int> utc_offset_min = std::nullopt;
  bool has_own_name = true;  ///< Otherwise its name only says where it stands.
};

struct Columns {
  FileInfo info;
  std::vector<Column> all;  ///< At least one, and all of one length.
  std::optional<double> stated_rate_hz = std::nullopt;
};

// Each reader knows its format by a file's first bytes, and gives nothing for any other. They throw FileError and
// Cancelled.
std::optional<Columns> read_npy(const Source& source);
std::optional<Columns> read_mat(const Source& source);
std::optional<Columns> read_table(const Source& source);

/// Refuses more columns, or more numbers in all, than the limits allow.
void check_size(const Source& source, std::int64_t rows, std::int64_t columns);

/// A matrix's signals run along its longer side.
struct Matrix {
  std::int64_t rows = 1;
  std::int64_t columns = 1;
  bool is_by_column = false;  ///< As Fortran and MATLAB store it.

  /// Nothing where more than two of the sides are longer than 1.
  static std::optional<Matrix> of(std::vector<std::int64_t> sides, bool is_by_column);
  std::int64_t samples() const { return std::max(rows, columns); }
  std::int64_t signals() const { return std::min(rows, columns); }
  bool has_signals_in_rows() const { return columns > rows; }
  /// Where a sample is stored, in elements.
  std::int64_t index_of(std::int64_t signal, std::int64_t sample) const {
    return has_signals_in_rows() == is_by_column ? sample * signals() + signal : signal * samples() + sample;
  }
};

}  // namespace hopscope::measured
