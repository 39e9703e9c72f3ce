#include "engine/audio/metadata/file_info.hpp"

#include <algorithm>

#include "engine/platform/encoding.hpp"

namespace hopscope {

void FileInfo::warn(std::string sentence) {
  if (std::find(warnings.begin(), warnings.end(), sentence) == warnings.end()) warnings.push_back(std::move(sentence));
}

void FileInfo::add_tag(std::string name, std::string_view value) {
  value = trim(value.substr(0, value.find('\0')));
  Tag tag{std::move(name), to_utf8(value)};
  if (!value.empty() && std::ranges::count(tags, tag) == 0) tags.push_back(std::move(tag));
}

void FileInfo::offer_start(const std::optional<StartTime>& time) {
  const auto rank = [](const StartTime& one) { return std::pair(!one.day, one.source); };
  if (time && (!start || rank(*time) < rank(*start))) start = time;
}

std::string_view FileInfo::guano_field(std::string_view name) const {
  const auto found = std::ranges::find(guano, name, &Tag::name);
  return found == guano.end() ? std::string_view() : found->value;
}

}  // namespace hopscope
