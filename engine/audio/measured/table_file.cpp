#include <fmt/core.h>

#include <cmath>
#include <set>

#include "engine/audio/measured/columns.hpp"
#include "engine/audio/measured/headings.hpp"
#include "engine/audio/measured/measured.hpp"
#include "engine/audio/measured/stamps.hpp"
#include "engine/audio/measured/table_shape.hpp"
#include "engine/base/limits.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope::measured {
namespace {

/// Nothing for a file that is not text.
std::optional<TableShape> shape_of_file(const Source& source) {
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
  constexpr std::int64_t glance_bytes = 64;
  if (std::ranges::any_of(to_utf8(source.bytes(0, glance_bytes)), is_control)) return std::nullopt;
  return TableShape::find(to_utf8(source.bytes(0, table_head_bytes)));
}

/// From the start of this line on.
std::string_view from_line(std::string_view text, int line) {
  for (; line > 1 && !text.empty(); --line) {
    text.remove_prefix(std::min(text.size() - 1, text.find_first_of("\r\n")));
    text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
  return text;
}

/// Of whole lines, and small enough for the processor's cache.
std::vector<std::string_view> pieces_of(std::string_view text) {
  constexpr std::size_t piece_bytes = 1 << 20;
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find_first_of("\r\n", piece_bytes)));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

class BodyReader {
 public:
  struct Piece {
    std::vector<double> values;  ///< Row by row.
    std::int64_t other_lines = 0;
    std::string first_other_line;
    std::string ambiguous_number;
  };

  BodyReader(const TableShape& shape, DateOrder order) : shape_(shape), order_(order), numbers_(shape.separator) {
    for (const table::Row& row : shape.first_rows) {
      for (const TableShape::Field& field : shape.fields) numbers_.observe(row.cell(field.cell));
    }
    for (const table::Row& row : shape.preamble) {
      if (!row.cell(0).empty()) heading_starts_.emplace(row.cell(0));
    }
  }

  Piece read(std::string_view text) const {
    constexpr std::size_t usual_bytes_per_value = 6;
    Piece piece;
    piece.values.reserve(text.size() / usual_bytes_per_value);
    table::RowReader reader(text, shape_.separator);
    table::RowView row;
    while (reader.next(row)) {
      const std::size_t before = piece.values.size();
      if (add_values(row, piece)) continue;
      piece.values.resize(before);
      if (piece.other_lines++ == 0) piece.first_other_line = row.cell(0);
    }
    return piece;
  }

 private:
  /// False for a line of something else: a remark, or the headings again.
  bool add_values(const table::RowView& row, Piece& piece) const {
    const TableShape::Field& first = shape_.fields.front();
    if (first.cell > 0 && heading_starts_.contains(row.cell(0))) return false;
    for (const TableShape::Field& field : shape_.fields) {
      const std::string_view cell = row.cell(field.cell);
      if (const double plain = field.is_stamp ? NAN : numbers_.read_plain(cell); !std::isnan(plain)) {
        piece.values.push_back(plain);
        continue;
      }
      const std::optional<double> value = field.is_stamp ? seconds_in(cell) : numbers_.read(cell);
      piece.values.push_back(value.value_or(NAN));
      if (value || is_missing(cell)) continue;
      if (!field.is_stamp && table::Numbers::is_numeric(cell)) piece.ambiguous_number = cell;
      if (&field == &first) return false;
    }
    return true;
  }

  std::optional<double> seconds_in(std::string_view cell) const {
    const auto stamp = Stamp::parse(cell, order_);
    return stamp ? std::optional(stamp->seconds) : std::nullopt;
  }

  const TableShape& shape_;
  DateOrder order_;
  table::Numbers numbers_;
  std::set<std::string, std::less<>> heading_starts_;
};

/// The order that makes dates of all the first and last rows, and of two such the one under which less time passes.
/// Nothing where they cannot tell.
std::optional<DateOrder> order_of_dates(const TableShape& shape, std::string_view body) {
  std::vector<table::Row> rows = shape.first_rows;
  table::RowReader last_rows(from_line(body.substr(body.size() - std::min<std::size_t>(body.size(), 4096)), 2),
                             shape.separator);
  while (auto row = last_rows.next()) rows.push_back(std::move(*row));

  const auto field = std::ranges::find_if(shape.fields, [&](const TableShape::Field& one) {
    return one.is_stamp && Stamp::parse_in_any_order(rows.front().cell(one.cell)).value_or(Stamp()).has_date;
  });
  if (field == shape.fields.end()) return DateOrder::day_first;
  const auto reach_under = [&](DateOrder order) {
    std::pair<double, double> reach{INFINITY, -INFINITY};
    for (const table::Row& row : rows) {
      const auto stamp = Stamp::parse(row.cell(field->cell), order);
      if (!stamp && Stamp::parse_in_any_order(row.cell(field->cell))) return std::pair<double, double>{0, INFINITY};
      if (stamp) reach = {std::min(reach.first, stamp->seconds), std::max(reach.second, stamp->seconds)};
    }
    return reach;
  };
  const auto [by_day_from, by_day_to] = reach_under(DateOrder::day_first);
  const auto [by_month_from, by_month_to] = reach_under(DateOrder::month_first);
  const double longer_by_day_s = (by_day_to - by_day_from) - (by_month_to - by_month_from);
  if (std::abs(longer_by_day_s) > 1) return longer_by_day_s < 0 ? DateOrder::day_first : DateOrder::month_first;
  const bool has_dots = rows.front().cell(field->cell).substr(0, 3).find('.') != std::string_view::npos;
  return by_day_from == by_month_from || has_dots ? std::optional(DateOrder::day_first) : std::nullopt;
}

void count_on_past_midnight(std::vector<double>& seconds) {
  double passed_s = 0;
  double last_s = NAN;
  for (double& time_s : seconds) {
    if (time_s < last_s - StartTime::seconds_per_day / 2) passed_s += StartTime::seconds_per_day;
    if (!std::isnan(time_s)) last_s = time_s;
    time_s += passed_s;
  }
}

/// A date and a time of day that stand side by side become one column.
void settle_stamps(const TableShape& shape, bool are_dates_sure, std::vector<Column>& columns) {
  const auto stamp_of = [&](std::size_t index) {
    const TableShape::Field& field = shape.fields[index];
    for (const table::Row& row : field.is_stamp ? std::span(shape.first_rows) : std::span<const table::Row>()) {
      if (const auto stamp = Stamp::parse_in_any_order(row.cell(field.cell))) return *stamp;
    }
    return Stamp();
  };
  for (std::size_t index = shape.fields.size(); index-- > 0;) {
    if (!shape.fields[index].is_stamp) continue;
    Column& column = columns[index];
    const Stamp stamp = stamp_of(index);
    const Stamp before = index > 0 ? stamp_of(index - 1) : Stamp();
    const bool joins_date = !stamp.has_date && before.has_date && !before.has_time;
    const bool has_date = stamp.has_date || joins_date;
    column.kind = has_date && are_dates_sure ? Column::Kind::dates : Column::Kind::times_of_day;
    column.utc_offset_min = stamp.utc_offset_min;
    if (!has_date) count_on_past_midnight(column.values);
    if (!joins_date) continue;
    std::ranges::transform(column.values, columns[--index].values, column.values.begin(), std::plus());
    columns.erase(columns.begin() + std::ptrdiff_t(index));
  }
}

std::vector<Column> columns_of(const TableShape& shape, const std::vector<BodyReader::Piece>& pieces,
                               std::int64_t rows) {
  std::vector<Column> columns(shape.fields.size());
  parallel_for(std::ssize(columns), [&](std::int64_t index, int /*worker*/) {
    Column& column = columns[index];
    column.title = shape.fields[index].title;
    column.has_own_name = !column.title.name.empty();
    column.values.resize(rows);
    double* next = column.values.data();
    for (const BodyReader::Piece& piece : pieces) {
      for (std::size_t at = index; at < piece.values.size(); at += columns.size()) *next++ = piece.values[at];
    }
  });
  return columns;
}

}  // namespace

std::optional<Columns> read_table(const Source& source) {
  const auto shape = shape_of_file(source);
  if (!shape) return std::nullopt;
  const auto width = std::ssize(shape->fields);
  check_size(source, 1, width);
  if (source.range.size() > limits::max_sample_table_bytes)
    source.refuse(fmt::format("it is a table larger than the limit of {} GB", limits::max_sample_table_bytes >> 30));

  std::string text = into_utf8(source.file->read_all(source.stop));
  std::string_view body = from_line(text, shape->first_line);
  body = body.substr(0, body.find_last_not_of(std::string_view("\0\x1A", 2)) + 1);  // What a card was filled with.
  const std::optional<DateOrder> order = order_of_dates(*shape, body);
  const BodyReader reader(*shape, order.value_or(DateOrder::day_first));
  const std::vector<std::string_view> texts = pieces_of(body);
  std::vector<BodyReader::Piece> pieces(texts.size());
  std::atomic<std::int64_t> rows = 0;
  parallel_for(std::ssize(texts), [&](std::int64_t index, int /*worker*/) {
    throw_if_stopped(source.stop);
    pieces[index] = reader.read(texts[index]);
    check_size(source, rows += std::ssize(pieces[index].values) / width, width);
  });

  std::string().swap(text);  // The columns need its memory.

  Columns columns{.info = {"table", "text", shape->facts}, .stated_rate_hz = shape->stated_rate_hz};
  std::int64_t other_lines = 0;
  std::string first_other_line;
  for (const BodyReader::Piece& piece : pieces) {
    if (!piece.ambiguous_number.empty()) {
      source.refuse(
          fmt::format("the mark in '{}' may be a decimal one or may group thousands; save the table with "
                      "decimal points and no other marks",
                      piece.ambiguous_number));
    }
    if (other_lines == 0) first_other_line = piece.first_other_line;
    other_lines += piece.other_lines;
  }
  if (other_lines > 0) {
    columns.info.warn(fmt::format("{} line{} among the samples hold{} none; the first starts with '{:.40}'.",
                                  other_lines, other_lines == 1 ? "" : "s", other_lines == 1 ? "s" : "",
                                  first_other_line));
  }
  columns.all = columns_of(*shape, pieces, rows);
  settle_stamps(*shape, order.has_value(), columns.all);
  return columns;
}

bool is_table_of_samples(const std::filesystem::path& path) {
  const auto file = std::make_shared<const File>(File::open(path));
  const auto shape = file->is_regular() ? shape_of_file({file, {0, file->size()}}) : std::nullopt;
  if (!shape || shape->has_text_column) return false;

  // Labels have a start and an end, which rise together, or headings that say so.
  const auto is_of_labels = [&](const TableShape::Field& field) {
    const std::vector<std::string> words = words_in(field.title.name);
    for (const char* word : {"start", "begin", "onset", "end", "offset", "duration", "label"}) {
      if (std::ranges::count(words, word) > 0) return true;
    }
    const auto value_in = [&](const table::Row& row) { return to_number(row.cell(field.cell)); };
    return words.empty() && field.cell == 1 &&
           value_in(shape->first_rows.front()) < value_in(shape->first_rows.back()) &&
           std::ranges::all_of(shape->first_rows,
                               [&](const table::Row& row) { return to_number(row.cell(0)) <= value_in(row); });
  };
  return std::ranges::none_of(shape->fields, is_of_labels);
}

}  // namespace hopscope::measured
