#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/audio/measured/columns.hpp"
#include "engine/audio/measured/headings.hpp"
#include "engine/audio/measured/mat_arrays.hpp"

namespace hopscope::measured {

std::optional<Columns> read_mat(const Source& source) {
  const std::string header = source.bytes(0, 128);
  // What libsndfile has written in this format is sound, and it reads that itself.
  if (!header.starts_with("MATLAB ") || header.find("MAT-file") == std::string::npos ||
      header.find("libsndfile") != std::string::npos)
    return std::nullopt;

  Columns columns{.info = {"MAT", "numbers"}};
  std::vector<std::string> left_out;
  for (auto& [name, signals] : read_mat_arrays(source)) {
    if (signals.empty()) {
      left_out.push_back(name);
    } else if (signals.front().size() == 1) {
      const std::string value = fmt::format("{}", signals.front().front());
      columns.info.add_tag(name, value);
      if (!columns.stated_rate_hz) columns.stated_rate_hz = rate_stated_by(name.substr(name.rfind('.') + 1), value);
    } else {
      const bool is_vector = signals.size() == 1;
      for (std::size_t index = 0; index < signals.size(); ++index) {
        columns.all.push_back({.title = {is_vector ? name : fmt::format("{} {}", name, index + 1)},
                               .values = std::move(signals[index]),
                               .has_own_name = is_vector});
      }
    }
  }
  if (columns.all.empty()) source.refuse("it is a MAT file with no array of samples");
  const auto length = std::ssize(columns.all.front().values);
  check_size(source, length, std::ssize(columns.all));
  if (!left_out.empty()) {
    columns.info.warn(
        fmt::format("Only the real arrays of {} samples are channels, and not {}.", length, fmt::join(left_out, ", ")));
  }
  return columns;
}

}  // namespace hopscope::measured
