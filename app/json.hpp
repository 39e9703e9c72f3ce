#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace hopscope {

using Json = nlohmann::ordered_json;

/// File names need not be UTF-8; their other bytes become U+FFFD.
inline void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace hopscope
