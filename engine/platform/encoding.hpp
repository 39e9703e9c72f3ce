#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hopscope {

/// UTF-8 from text as files hold it: UTF-8 or UTF-16, with or without a byte-order mark, or Windows-1252.
std::string to_utf8(std::string_view bytes);
/// The same without a copy where they are UTF-8 already, for a text of gigabytes.
std::string into_utf8(std::string bytes);

bool is_utf8(std::string_view bytes);
/// From UTF-8, UTF-16LE, UTF-16BE, WINDOWS-1252 or ISO-8859-1. Nothing where the bytes are not in that encoding.
std::optional<std::string> converted_to_utf8(std::string_view bytes, const char* encoding);

}  // namespace hopscope
