#pragma once

#include "engine/audio/metadata/file_info.hpp"
#include "engine/base/table.hpp"
#include "engine/source/channel.hpp"

namespace hopscope::measured {

/// So much of a text is enough to find its shape.
constexpr std::int64_t table_head_bytes = 256 << 10;

/// How a table of samples is laid out. It is found from what most rows look like, and so needs no maker's rules.
struct TableShape {
  struct Field {
    std::size_t cell = 0;
    bool is_stamp = false;
    ChannelTitle title = {};
  };

  char separator = ',';                ///< A line feed where rows have one cell.
  std::vector<Field> fields;           ///< The cells that hold numbers or times, from the left.
  std::vector<table::Row> preamble;    ///< All above the samples, headings too.
  std::vector<table::Row> first_rows;  ///< Of samples.
  int first_line = 0;                  ///< Of the samples. It is above first_rows where the first times are garbled.
  bool has_text_column = false;
  std::optional<double> stated_rate_hz = std::nullopt;
  std::vector<FileInfo::Tag> facts = {};

  /// From the start of a text. Nothing where that is no table of numbers.
  static std::optional<TableShape> find(std::string_view head);
};

/// Empty, or a program's word for a value that it lacks.
bool is_missing(std::string_view cell);

}  // namespace hopscope::measured
