#include "engine/platform/folders.hpp"

#include <glib.h>

#include <cerrno>

namespace hopscope {

void make_folders(const std::filesystem::path& folder, std::error_code& error) {
  constexpr int as_the_users_mask_allows = 0777;
  const bool is_there = folder.empty() || g_mkdir_with_parents(folder.c_str(), as_the_users_mask_allows) == 0;
  error = is_there ? std::error_code() : std::error_code(errno, std::generic_category());
}

}  // namespace hopscope
