#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace hopscope {

using Json = nlohmann::ordered_json;

/// File names need not be UTF-8; their other bytes become U+FFFD.
inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}
inline void print_json(const Json& value) { fmt::print("{}", json_text(value)); }

}  // namespace hopscope
