#include "engine/platform/shortcut.hpp"

namespace hopscope {

void make_shortcut(const std::filesystem::path& shortcut, const std::filesystem::path& target) {
  std::error_code it_is_only_a_cache;
  std::filesystem::remove(shortcut, it_is_only_a_cache);
  std::filesystem::create_symlink(target, shortcut, it_is_only_a_cache);
}

std::filesystem::path target_of(const std::filesystem::path& shortcut) {
  std::error_code missing;
  return std::filesystem::read_symlink(shortcut, missing);
}

}  // namespace hopscope
