#include "engine/platform/encoding.hpp"

#include <glib.h>

#include <memory>

namespace hopscope {

std::optional<std::string> converted_to_utf8(std::string_view bytes, const char* encoding) {
  gsize size = 0;
  const std::unique_ptr<char, decltype(&g_free)> text(
      g_convert(bytes.data(), std::ssize(bytes), "UTF-8", encoding, nullptr, &size, nullptr), g_free);
  return text ? std::optional(std::string(text.get(), size)) : std::nullopt;
}

bool is_utf8(std::string_view bytes) { return g_utf8_validate_len(bytes.data(), bytes.size(), nullptr) != 0; }

}  // namespace hopscope
