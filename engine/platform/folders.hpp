#pragma once

#include <filesystem>
#include <system_error>

namespace hopscope {

/// Makes a folder and those above it, as far as they are missing. Use it in place of create_directories, which in GCC
/// 12 crashes if another thread or program makes the same folder just then.
void make_folders(const std::filesystem::path& folder, std::error_code& error);

}  // namespace hopscope
