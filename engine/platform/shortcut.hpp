#pragma once

#include <filesystem>

/// Small files that name another: links on Linux, and text on Windows, where a link takes special rights. They are for
/// caches, and so never throw.
namespace hopscope {

/// In place of any that is there.
void make_shortcut(const std::filesystem::path& shortcut, const std::filesystem::path& target);
/// Empty where there is no such shortcut.
std::filesystem::path target_of(const std::filesystem::path& shortcut);

}  // namespace hopscope
