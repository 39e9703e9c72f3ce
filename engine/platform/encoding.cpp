#include "engine/platform/encoding.hpp"

#include <algorithm>

namespace hopscope {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

const char* likely_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (bytes.size() >= 4 && bytes[0] != 0 && bytes[1] == 0 && bytes[3] == 0) return "UTF-16LE";
  if (bytes.size() >= 4 && bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0) return "UTF-16BE";
  return "UTF-8";
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  const auto is_ascii = [](unsigned char c) { return c != 0 && c < 0x80; };
  if (std::ranges::all_of(bytes, is_ascii)) return std::string(bytes);  // Many times faster than converting it.
  for (const char* encoding : {likely_encoding(bytes), "WINDOWS-1252", "ISO-8859-1"}) {
    auto text = converted_to_utf8(bytes, encoding);
    if (!text) continue;

    if (text->starts_with(byte_order_mark)) text->erase(0, byte_order_mark.size());
    return std::move(*text);
  }
  return std::string(bytes);
}

std::string into_utf8(std::string bytes) {
  if (!is_utf8(bytes)) return to_utf8(bytes);
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  return bytes;
}

}  // namespace hopscope
