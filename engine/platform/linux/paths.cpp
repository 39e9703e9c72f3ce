#include "engine/platform/paths.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/platform/encoding.hpp"

namespace hopscope {
namespace fs = std::filesystem;

fs::path absolute_path(const fs::path& path) {
  std::error_code without_a_working_folder;
  return fs::absolute(path, without_a_working_folder).lexically_normal();
}

fs::path resolved_path(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved;
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return (c < 128 && std::isalnum(c) != 0) ||
           std::string_view("-_.,:/=+%@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);

  // A name that is not UTF-8 would not survive the clipboard or a PNG, so printf spells its bytes out.
  const bool is_text = is_utf8(word);
  std::string quoted = "'";
  for (const char c : word) {
    const auto byte = static_cast<unsigned char>(c);
    if (!is_text && byte >= 128) {
      quoted += fmt::format(R"sh('"$(printf '\{:o}')"')sh", byte);
    } else {
      quoted += c == '\'' ? "'\\''" : std::string(1, c);
    }
  }
  return quoted + "'";
}

}  // namespace hopscope
