#include "engine/platform/encoding.hpp"

#include <algorithm>
#include <cstring>

#include "engine/platform/windows/win32.hpp"

namespace hopscope {

bool is_utf8(std::string_view bytes) {
  constexpr std::size_t piece_bytes = 1 << 28;
  while (!bytes.empty()) {
    std::size_t size = std::min(bytes.size(), piece_bytes);
    while (size < std::min(bytes.size(), piece_bytes + 3) && (bytes[size] & 0xC0) == 0x80) ++size;
    if (bytes.substr(0, size).find('\0') != std::string_view::npos ||
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes.data(), static_cast<int>(size), nullptr, 0) == 0)
      return false;
    bytes.remove_prefix(size);
  }
  return true;
}

std::optional<std::string> converted_to_utf8(std::string_view bytes, const char* encoding) {
  const std::string_view name = encoding;
  if (name.starts_with("UTF-16")) {
    if (bytes.size() % 2 != 0) return std::nullopt;
    std::wstring text(bytes.size() / 2, L'\0');
    std::memcpy(text.data(), bytes.data(), bytes.size());
    if (name == "UTF-16BE") std::ranges::transform(text, text.begin(), _byteswap_ushort);
    return win32::narrow(text);
  }

  constexpr UINT latin_1 = 28591;
  const UINT page = name == "UTF-8" ? CP_UTF8 : (name == "WINDOWS-1252" ? 1252 : latin_1);
  std::wstring text(bytes.size(), L'\0');
  const auto size = static_cast<int>(bytes.size());
  text.resize(MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(), size, text.data(), size));
  return text.empty() && !bytes.empty() ? std::nullopt : std::optional(win32::narrow(text));
}

}  // namespace hopscope
