#pragma once

#include <filesystem>
#include <system_error>

namespace hopscope {

enum class UserFolder { settings, data, cache };
/// Hopscope's own folder of that kind, where the system has those. $XDG_CONFIG_HOME and its like choose another.
std::filesystem::path user_folder(UserFolder kind);
std::filesystem::path usual_user_folder(UserFolder kind);

/// Makes a folder and those above it, as far as they are missing. Use it in place of create_directories, which in GCC
/// 12 crashes if another thread or program makes the same folder just then.
void make_folders(const std::filesystem::path& folder, std::error_code& error);

}  // namespace hopscope
