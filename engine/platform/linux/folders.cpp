#include "engine/platform/folders.hpp"
#include "engine/platform/process.hpp"

#include <glib.h>

#include <array>
#include <cerrno>

namespace hopscope {

std::filesystem::path usual_user_folder(UserFolder kind) {
  constexpr std::array in_home{".config", ".local/share", ".cache"};
  const std::string home = environment_variable("HOME");
  return std::filesystem::path(home.empty() ? "/tmp" : home) / in_home.at(static_cast<std::size_t>(kind)) / "hopscope";
}

void make_folders(const std::filesystem::path& folder, std::error_code& error) {
  constexpr int as_the_users_mask_allows = 0777;
  const bool is_there = folder.empty() || g_mkdir_with_parents(folder.c_str(), as_the_users_mask_allows) == 0;
  error = is_there ? std::error_code() : std::error_code(errno, std::generic_category());
}

}  // namespace hopscope
