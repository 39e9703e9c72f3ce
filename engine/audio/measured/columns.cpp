#include "engine/audio/measured/columns.hpp"

#include <fmt/core.h>

#include "engine/base/limits.hpp"

namespace hopscope::measured {

void check_size(const Source& source, std::int64_t rows, std::int64_t columns) {
  if (columns > limits::max_channels + 1)
    source.refuse(fmt::format("it has {} columns, and the limit is {} channels", columns, limits::max_channels));
  if (rows > limits::max_measured_values / std::max<std::int64_t>(columns, 1))
    source.refuse(fmt::format("it holds more numbers than the limit of {}", limits::max_measured_values));
}

std::optional<Matrix> Matrix::of(std::vector<std::int64_t> sides, bool is_by_column) {
  std::erase(sides, 1);
  if (sides.size() > 2) return std::nullopt;
  sides.resize(2, 1);
  return Matrix{sides[0], sides[1], is_by_column};
}

}  // namespace hopscope::measured
