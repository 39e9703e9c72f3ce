#include "engine/platform/paths.hpp"

#include <algorithm>

#include "engine/platform/windows/win32.hpp"

namespace hopscope {
namespace fs = std::filesystem;

// GCC's own generic_string and lexically_normal would take one of the two strokes off \\server\share.

std::string path_text(const fs::path& path) {
  std::string text = win32::narrow(path.native());
  std::ranges::replace(text, '\\', '/');
  return text;
}

fs::path absolute_path(const fs::path& path) {
  std::wstring whole(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  whole.resize(GetFullPathNameW(path.c_str(), static_cast<DWORD>(whole.size()), whole.data(), nullptr));
  return whole.empty() ? path : fs::path(whole);
}

fs::path resolved_path(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(win32::system_path(path).c_str());
  const bool is_link = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
  const fs::path target = is_link ? win32::path_of(win32::open(path, 0).get()) : fs::path();
  return target.empty() ? absolute_path(path) : target;
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return (c < 128 && std::isalnum(c) != 0) ||
           std::string_view("-_.:/\\=+").find(static_cast<char>(c)) != std::string_view::npos;
  };
  // PowerShell would cut a word such as -6.5 at its point.
  const bool is_option_or_operand = word.starts_with("--") || word.size() == 2 || !word.starts_with('-');
  if (!word.empty() && is_option_or_operand && std::ranges::all_of(word, is_plain)) return std::string(word);

  // It takes curly quotes for straight ones.
  std::wstring quoted = L"'";
  for (const wchar_t c : win32::wide(word)) quoted.append(c == L'\'' || (c >= L'‘' && c <= L'‛') ? 2 : 1, c);
  return win32::narrow(quoted + L"'");
}

}  // namespace hopscope
