#include "engine/audio/radio/sigmf_json.hpp"

#include <algorithm>

namespace hopscope::radio {
namespace {
using nlohmann::json;

bool is_deeper_than(const json& value, int levels) {
  if (!value.is_structured()) return false;
  return levels == 0 ||
         std::any_of(value.begin(), value.end(), [&](const json& item) { return is_deeper_than(item, levels - 1); });
}

bool is_always_text(const std::string& key) {
  return key == "core:comment" || key == "core:generator" || key == "core:uuid" || key == "core:description" ||
         key.starts_with(own_namespace);
}

}  // namespace

json parse_shallow_json(std::string_view text) {
  constexpr int most_levels = 64;
  json value = json::parse(text, nullptr, false);
  if (is_deeper_than(value, most_levels)) return json(json::value_t::discarded);
  return value;
}

std::string cell_of_field(const std::string& key, const json& value) {
  const auto* const text = value.get_ptr<const std::string*>();
  return text != nullptr && !text->empty() && (is_always_text(key) || parse_shallow_json(*text).is_discarded())
             ? *text
             : value.dump();
}

json field_of_cell(const std::string& key, const std::string& cell) {
  if (is_always_text(key) && cell != R"("")") return cell;
  json value = parse_shallow_json(cell);
  if (value.is_discarded()) return cell;
  return value;
}

}  // namespace hopscope::radio
