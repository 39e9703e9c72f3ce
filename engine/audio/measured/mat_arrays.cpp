#include "engine/audio/measured/mat_arrays.hpp"

#include <matio.h>

#include <cmath>

#include "engine/audio/measured/columns.hpp"
#include "engine/base/limits.hpp"
#include "engine/platform/child.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/process.hpp"

namespace hopscope::measured {
namespace {

constexpr const char* damaged_mat = "it is a MAT file that is damaged or cut short";

/// matio brings some thirty other libraries with it, which would slow every start. So it is loaded on first use.
class Matio {
  SharedLibrary library_{HOPSCOPE_MATIO_LIBRARY};
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(library_.find(name));
  }

 public:
  const std::string& problem() const { return library_.problem(); }

  decltype(&Mat_LogInitFunc) log_to = find<decltype(Mat_LogInitFunc)>("Mat_LogInitFunc");
  decltype(&Mat_Open) open = find<decltype(Mat_Open)>("Mat_Open");
  decltype(&Mat_Close) close = find<decltype(Mat_Close)>("Mat_Close");
  decltype(&Mat_VarReadNextInfo) read_next_info = find<decltype(Mat_VarReadNextInfo)>("Mat_VarReadNextInfo");
  decltype(&Mat_VarReadNext) read_next = find<decltype(Mat_VarReadNext)>("Mat_VarReadNext");
  decltype(&Mat_VarFree) free = find<decltype(Mat_VarFree)>("Mat_VarFree");
  decltype(&Mat_VarGetNumberOfFields) count_fields =
      find<decltype(Mat_VarGetNumberOfFields)>("Mat_VarGetNumberOfFields");
  decltype(&Mat_VarGetStructFieldByIndex) field =
      find<decltype(Mat_VarGetStructFieldByIndex)>("Mat_VarGetStructFieldByIndex");
};

/// matio tells of damage only through its log, which has no room for a caller's own data.
bool& matio_has_complained() {
  thread_local bool has_complained = false;
  return has_complained;
}

using VisitArray = std::function<void(const std::string& name, const matvar_t& array)>;

std::vector<std::int64_t> sides_of(const matvar_t& array) {
  if (array.dims == nullptr || array.rank < 1) return {0};
  return {array.dims, array.dims + array.rank};
}

/// A double, since a damaged file may claim any number.
double element_count(const matvar_t& array) {
  double count = 1;
  for (const std::int64_t side : sides_of(array)) count *= std::abs(static_cast<double>(side));
  return count;
}

void visit_fields(const Matio& matio, const std::string& name, matvar_t& variable, const VisitArray& visit) {
  const bool is_one_struct = variable.class_type == MAT_C_STRUCT && element_count(variable) == 1;
  if (!is_one_struct || variable.data == nullptr) return visit(name, variable);
  for (unsigned index = 0; index < matio.count_fields(&variable); ++index) {
    matvar_t* const field = matio.field(&variable, index, 0);
    if (field != nullptr && field->name != nullptr) visit_fields(matio, name + '.' + field->name, *field, visit);
  }
}

/// `read` is the function that gives each variable, with or without its data.
void visit_arrays(const Matio& matio, const Source& source, matvar_t* (*read)(mat_t*), const VisitArray& visit) {
  matio_has_complained() = false;
  matio.log_to("hopscope", [](int level, auto* /*message*/) {
    if (level <= MATIO_LOG_LEVEL_CRITICAL) matio_has_complained() = true;
  });
  const std::unique_ptr<mat_t, decltype(matio.close)> file(matio.open(source.file->name().c_str(), MAT_ACC_RDONLY),
                                                           matio.close);
  if (!file) source.refuse("it is a MAT file that is damaged, or that came through a pipe");
  while (const std::unique_ptr<matvar_t, decltype(matio.free)> variable{read(file.get()), matio.free}) {
    if (matio_has_complained()) break;
    if (variable->name != nullptr) visit_fields(matio, variable->name, *variable, visit);
  }
  if (matio_has_complained()) source.refuse(damaged_mat);
}

/// matio would give zeros for what a file of version 5 has lost. Each of its variables starts with a type and a length.
void check_is_whole(const Source& source) {
  const std::string header = source.bytes(0, 128);
  constexpr std::int64_t tag_bytes = 8;
  const auto number = has_at(header, 126, "MI") ? big_endian : little_endian;
  if (number(header, 124, 2) != MAT_FT_MAT5) return;
  auto at = std::ssize(header);
  while (at + tag_bytes <= source.range.end) {
    const auto length = static_cast<std::int64_t>(number(source.bytes(at, tag_bytes), 4, 4));
    if (length == 0) return;
    at += tag_bytes + length;
  }
  if (at > source.range.end) source.refuse(damaged_mat);
}

template <class Number>
std::vector<double> numbers_as(const matvar_t& array, const Matrix& matrix, std::int64_t signal) {
  if (array.nbytes < matrix.rows * matrix.columns * sizeof(Number)) return {};
  const auto* const data = static_cast<const Number*>(array.data);
  std::vector<double> values(matrix.samples());
  for (std::int64_t sample = 0; sample < matrix.samples(); ++sample)
    values[sample] = static_cast<double>(data[matrix.index_of(signal, sample)]);
  return values;
}

/// None for an array of anything but real numbers.
std::vector<double> signal_in(const matvar_t& array, const Matrix& matrix, std::int64_t signal) {
  if (array.data == nullptr || array.isComplex != 0) return {};
  switch (array.class_type) {
    case MAT_C_DOUBLE: return numbers_as<double>(array, matrix, signal);
    case MAT_C_SINGLE: return numbers_as<float>(array, matrix, signal);
    case MAT_C_INT8: return numbers_as<std::int8_t>(array, matrix, signal);
    case MAT_C_UINT8: return numbers_as<std::uint8_t>(array, matrix, signal);
    case MAT_C_INT16: return numbers_as<std::int16_t>(array, matrix, signal);
    case MAT_C_UINT16: return numbers_as<std::uint16_t>(array, matrix, signal);
    case MAT_C_INT32: return numbers_as<std::int32_t>(array, matrix, signal);
    case MAT_C_UINT32: return numbers_as<std::uint32_t>(array, matrix, signal);
    case MAT_C_INT64: return numbers_as<std::int64_t>(array, matrix, signal);
    case MAT_C_UINT64: return numbers_as<std::uint64_t>(array, matrix, signal);
    default: return {};
  }
}

std::optional<Matrix> real_matrix_of(const matvar_t& array) {
  const bool is_real = array.class_type >= MAT_C_DOUBLE && array.class_type <= MAT_C_UINT64 && array.isComplex == 0;
  return is_real && element_count(array) > 0 ? Matrix::of(sides_of(array), true) : std::nullopt;
}

/// That of the longest arrays, which are the signals. No data is read for this.
std::int64_t length_of_signals(const Matio& matio, const Source& source) {
  double elements = 0;
  std::int64_t longest = 0;
  bool has_complex = false;
  visit_arrays(matio, source, matio.read_next_info, [&](const std::string& /*name*/, const matvar_t& array) {
    if (array.class_type != MAT_C_SPARSE) elements += element_count(array);
    check_size(source, std::llround(std::min(elements, 0x1p62)), 1);
    has_complex = has_complex || array.isComplex != 0;
    if (const auto matrix = real_matrix_of(array)) longest = std::max(longest, matrix->samples());
  });
  if (longest >= limits::min_size) return longest;
  source.refuse(has_complex ? "its numbers are complex, and only real ones can be opened"
                            : "it is a MAT file with no array of samples, either alone or in a struct");
}

// What the other process sends is a run of records: a letter, a length of eight bytes, and so many bytes.
constexpr char name_record = 'n';
constexpr char signal_record = 's';  ///< Of the array that was last named.
constexpr char refusal_record = 'r';
constexpr char end_record = 'e';
constexpr std::int64_t record_head_bytes = 9;

void add_record(std::string& records, char kind, std::string_view bytes) {
  records.append(1, kind).append(to_little_endian(bytes.size(), record_head_bytes - 1)).append(bytes);
}

std::string records_of_arrays(const Matio& matio, const Source& source) {
  std::string records;
  try {
    const std::int64_t length = length_of_signals(matio, source);
    visit_arrays(matio, source, matio.read_next, [&](const std::string& name, const matvar_t& array) {
      const auto matrix = real_matrix_of(array);
      const bool is_wanted = matrix && (matrix->samples() == length || matrix->samples() == 1);
      if (!is_wanted && (array.class_type == MAT_C_CHAR || element_count(array) < limits::min_size)) return;
      add_record(records, name_record, name);
      for (std::int64_t signal = 0; is_wanted && signal < matrix->signals(); ++signal) {
        const std::vector<double> values = signal_in(array, *matrix, signal);
        if (values.empty()) source.refuse(damaged_mat);
        add_record(records, signal_record,
                   {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()});
      }
    });
  } catch (const FileError& error) {
    records.clear();
    add_record(records, refusal_record, error.cause());
  }
  add_record(records, end_record, "");
  return records;
}

/// Deflate packs at most a thousand to one, and a byte may become a double of which there are a few copies.
Child::Allowance allowance_for(std::int64_t file_bytes) {
  constexpr std::int64_t most_bytes = limits::max_measured_values * 8 * 5;
  return {.processor_s = 2 + file_bytes / (200 << 10),
          .memory_bytes = (256 << 20) + std::min(most_bytes, file_bytes * 1000 * 8 * 5)};
}

}  // namespace

std::vector<MatArray> read_mat_arrays(const Source& source) {
  check_is_whole(source);
  static const Matio matio;
  if (!matio.problem().empty()) source.refuse("MAT files need the library matio: " + matio.problem());
  const Child child([&] { return records_of_arrays(matio, source); }, allowance_for(source.range.size()),
                    source.file->name());
  const auto receive = [&](void* data, std::int64_t bytes) {
    if (child.output().read_stream(data, bytes, source.stop) < bytes) source.refuse(damaged_mat);
  };

  std::vector<MatArray> arrays;
  std::string head(record_head_bytes, '\0');
  for (receive(head.data(), record_head_bytes); head.front() != end_record; receive(head.data(), record_head_bytes)) {
    const auto bytes = static_cast<std::int64_t>(little_endian(head, 1, record_head_bytes - 1));
    if (head.front() == signal_record) {
      receive(arrays.back().signals.emplace_back(bytes / sizeof(double)).data(), bytes);
      continue;
    }
    std::string text(bytes, '\0');
    receive(text.data(), bytes);
    if (head.front() == refusal_record) source.refuse(text);
    arrays.push_back({to_utf8(text)});
  }
  return arrays;
}

}  // namespace hopscope::measured
