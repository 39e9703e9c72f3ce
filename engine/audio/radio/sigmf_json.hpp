#pragma once

#include <nlohmann/json.hpp>

/// What reading and writing SigMF share.
namespace hopscope::radio {

/// Anything but JSON gives a discarded value, and so does what is nested so deeply that writing it could overflow the
/// stack.
nlohmann::json parse_shallow_json(std::string_view text);

// An annotation's field as a label's cell, and back. Text stays as it is unless it could be taken for another value.
std::string cell_of_field(const std::string& key, const nlohmann::json& value);
nlohmann::json field_of_cell(const std::string& key, const std::string& cell);

/// A label's own columns are written under this name, as an extension.
constexpr std::string_view own_namespace = "hopscope:";

}  // namespace hopscope::radio
