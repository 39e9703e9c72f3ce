#include <fmt/core.h>

#include <bit>

#include "engine/audio/measured/npy_header.hpp"

namespace hopscope::measured {
namespace {

/// What follows a key in the header, which is a Python dictionary.
std::string_view npy_entry(std::string_view header, std::string_view key) {
  const auto at = header.find(key);
  const auto colon = at == std::string_view::npos ? at : header.find(':', at);
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

/// From such as "'<f8'".
void read_npy_type(std::string_view entry, const Source& source, NpyHeader& header) {
  constexpr std::size_t shortest_text = 5;
  if (entry.starts_with('[')) source.refuse("it is an array of records; save one field, or a plain array");
  if (entry.size() < shortest_text) source.refuse("its NumPy header is damaged");
  const std::string_view type = entry.substr(2, entry.find(entry[0], 2) - 2);
  if (std::ranges::count(split("i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16", ' '), type) == 0)
    source.refuse("its elements are not integers, float32 or float64");
  header.kind = type.front();
  header.element_bytes = static_cast<int>(to_number(type.substr(1)).value_or(0));
  header.is_big_endian = entry[1] == '>';
}

double npy_element(const NpyHeader& header, std::string_view data, std::int64_t index) {
  const int bytes = header.element_bytes;
  const std::uint64_t bits = (header.is_big_endian ? big_endian : little_endian)(data, index * bytes, bytes);
  if (header.kind == 'u') return static_cast<double>(bits);
  const int spare_bits = 64 - 8 * bytes;
  if (header.kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << spare_bits) >> spare_bits);
  return bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

Matrix npy_matrix(std::string_view header, const Source& source) {
  const std::string_view shape = npy_entry(header, "shape");
  if (!shape.starts_with('(')) source.refuse("its NumPy header is damaged");
  std::vector<std::int64_t> sides;
  for (const std::string_view part : split(shape.substr(1, shape.find(')') - 1), ',')) {
    if (trim(part).empty()) continue;
    const auto side = to_number(part.substr(0, part.find('L')));  // Python 2 wrote long numbers with an L.
    if (!side || *side < 0 || *side > 0x1p53) source.refuse("its NumPy header is damaged");
    sides.push_back(std::llround(*side));
  }
  const auto matrix = Matrix::of(sides, npy_entry(header, "fortran_order").starts_with("True"));
  if (!matrix) source.refuse(fmt::format("its array has {} dimensions, and samples need one or two", sides.size()));
  if (matrix->signals() == 0) source.refuse("it has no samples");
  return *matrix;
}

}  // namespace

std::optional<NpyHeader> NpyHeader::read(const Source& source) {
  const std::string start = source.bytes(0, 12);
  if (!start.starts_with("\x93NUMPY")) return std::nullopt;
  const int length_bytes = little_endian(start, 6, 1) == 1 ? 2 : 4;
  const auto header_bytes = static_cast<std::int64_t>(little_endian(start, 8, length_bytes));
  constexpr std::int64_t most_header_bytes = 1 << 16;
  const std::string header = source.bytes(8 + length_bytes, std::min(header_bytes, most_header_bytes));
  NpyHeader result{.first_byte = 8 + length_bytes + header_bytes};
  read_npy_type(npy_entry(header, "descr"), source, result);
  result.matrix = npy_matrix(header, source);
  return result;
}

Range NpyHeader::data_in(const Source& source) const {
  const double bytes = static_cast<double>(matrix.rows) * static_cast<double>(matrix.columns) * element_bytes;
  const std::int64_t held = Range{first_byte, source.range.end}.size();
  if (static_cast<double>(held) < bytes)
    source.refuse(fmt::format("it is cut short: it holds {} of its array's {:.0f} bytes", held, bytes));
  return {first_byte, first_byte + std::llround(bytes)};
}

std::optional<Columns> read_npy(const Source& source) {
  const auto header = NpyHeader::read(source);
  if (!header) return std::nullopt;
  if (header->kind == 'c') source.refuse("its numbers are complex");
  const Matrix& matrix = header->matrix;
  check_size(source, matrix.samples(), matrix.signals());
  const std::string data = source.bytes(header->first_byte, header->data_in(source).size());

  Columns columns{
      .info = {"NPY", fmt::format("{}-bit {}", 8 * header->element_bytes, header->kind == 'f' ? "float" : "integer")}};
  for (std::int64_t signal = 0; signal < matrix.signals(); ++signal) {
    throw_if_stopped(source.stop);
    // As NumPy counts them.
    const std::string name = fmt::format("{} {}", matrix.has_signals_in_rows() ? "row" : "column", signal);
    Column column{.title = {matrix.signals() > 1 ? name : ""},
                  .values = std::vector<double>(matrix.samples()),
                  .has_own_name = false};
    for (std::int64_t sample = 0; sample < matrix.samples(); ++sample)
      column.values[sample] = npy_element(*header, data, matrix.index_of(signal, sample));
    columns.all.push_back(std::move(column));
  }
  return columns;
}

}  // namespace hopscope::measured
