#pragma once

#include <filesystem>
#include <string>

namespace hopscope {

/// A path's bytes, with / between its parts on any system. It is what is stored, and what code may take apart.
#ifdef _WIN32
std::string path_text(const std::filesystem::path& path);
#else
inline const std::string& path_text(const std::filesystem::path& path) { return path.native(); }
#endif

/// Without . and .., and without following links. Never throws.
std::filesystem::path absolute_path(const std::filesystem::path& path);
/// The absolute path with its links followed, as far as it exists. Never throws.
std::filesystem::path resolved_path(const std::filesystem::path& path);

/// One word of a command, as the system's usual shell needs it: sh, or PowerShell.
std::string shell_quoted(std::string_view word);

}  // namespace hopscope
