#include "engine/platform/shortcut.hpp"

#include <fstream>

#include "engine/platform/windows/win32.hpp"

namespace hopscope {
namespace {

/// Not the name of Linux's link: where both systems use one cache, writing to that would overwrite its target.
std::filesystem::path text_file_of(std::filesystem::path shortcut) { return shortcut += ".txt"; }

}  // namespace

void make_shortcut(const std::filesystem::path& shortcut, const std::filesystem::path& target) {
  std::ofstream(text_file_of(shortcut), std::ios::binary) << win32::narrow(target.native());
}

std::filesystem::path target_of(const std::filesystem::path& shortcut) {
  std::string target;
  std::getline(std::ifstream(text_file_of(shortcut), std::ios::binary), target);
  return win32::wide(target);
}

}  // namespace hopscope
