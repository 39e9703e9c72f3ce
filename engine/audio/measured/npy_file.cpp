#include <fmt/core.h>

#include <bit>

#include "engine/audio/measured/columns.hpp"

namespace hopscope::measured {
namespace {

/// What follows a key in the header, which is a Python dictionary.
std::string_view npy_entry(std::string_view header, std::string_view key) {
  const auto at = header.find(key);
  const auto colon = at == std::string_view::npos ? at : header.find(':', at);
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

struct NpyType {
  char kind = 'f';  ///< f, i or u.
  int bytes = 8;
  bool is_big_endian = false;

  /// From such as "'<f8'".
  static NpyType of(std::string_view entry, const Source& source) {
    constexpr std::size_t text_size = 5;
    if (entry.starts_with('[')) source.refuse("it is an array of records; save one field, or a plain array");
    if (entry.size() < text_size) source.refuse("its NumPy header is damaged");
    const NpyType type{entry[2], entry[3] - '0', entry[1] == '>'};
    if (type.kind == 'c') source.refuse("its numbers are complex, and only real ones can be opened");
    const bool has_usual_size = entry[4] == entry[0] && type.bytes <= 8 && std::has_single_bit(unsigned(type.bytes));
    if (!has_usual_size || !(type.kind == 'i' || type.kind == 'u' || (type.kind == 'f' && type.bytes >= 4)))
      source.refuse("its elements are not integers, float32 or float64");
    return type;
  }

  double read(std::string_view data, std::int64_t index) const {
    const std::uint64_t bits = (is_big_endian ? big_endian : little_endian)(data, index * bytes, bytes);
    if (kind == 'u') return static_cast<double>(bits);
    const int spare_bits = 64 - 8 * bytes;
    if (kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << spare_bits) >> spare_bits);
    return bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  }

  std::string name() const { return fmt::format("{}-bit {}", 8 * bytes, kind == 'f' ? "float" : "integer"); }
};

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

std::optional<Columns> read_npy(const Source& source) {
  const std::string start = source.bytes(0, 12);
  if (!start.starts_with("\x93NUMPY")) return std::nullopt;
  const int length_bytes = little_endian(start, 6, 1) == 1 ? 2 : 4;
  const auto header_bytes = static_cast<std::int64_t>(little_endian(start, 8, length_bytes));
  constexpr std::int64_t most_header_bytes = 1 << 16;
  const std::string header = source.bytes(8 + length_bytes, std::min(header_bytes, most_header_bytes));
  const NpyType type = NpyType::of(npy_entry(header, "descr"), source);
  const Matrix matrix = npy_matrix(header, source);
  check_size(source, matrix.samples(), matrix.signals());

  const std::int64_t data_bytes = matrix.rows * matrix.columns * type.bytes;
  const std::string data = source.bytes(8 + length_bytes + header_bytes, data_bytes);
  if (std::ssize(data) < data_bytes)
    source.refuse(fmt::format("it is cut short: it holds {} of its array's {} bytes", data.size(), data_bytes));

  Columns columns{.info = {"NPY", type.name()}};
  for (std::int64_t signal = 0; signal < matrix.signals(); ++signal) {
    throw_if_stopped(source.stop);
    // As NumPy counts them.
    const std::string name = fmt::format("{} {}", matrix.has_signals_in_rows() ? "row" : "column", signal);
    Column column{.title = {matrix.signals() > 1 ? name : ""},
                  .values = std::vector<double>(matrix.samples()),
                  .has_own_name = false};
    for (std::int64_t sample = 0; sample < matrix.samples(); ++sample)
      column.values[sample] = type.read(data, matrix.index_of(signal, sample));
    columns.all.push_back(std::move(column));
  }
  return columns;
}

}  // namespace hopscope::measured
