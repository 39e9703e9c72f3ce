#include "engine/platform/shortcut.hpp"

#include <fstream>

#include "engine/platform/windows/win32.hpp"

namespace hopscope {

void make_shortcut(const std::filesystem::path& shortcut, const std::filesystem::path& target) {
  std::ofstream(shortcut, std::ios::binary) << win32::narrow(target.native());
}

std::filesystem::path target_of(const std::filesystem::path& shortcut) {
  std::string target;
  std::getline(std::ifstream(shortcut, std::ios::binary), target);
  return win32::wide(target);
}

}  // namespace hopscope
