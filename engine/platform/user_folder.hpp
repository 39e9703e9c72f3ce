#pragma once

#include <cstdlib>
#include <filesystem>

namespace hopscope {

/// `variable`/hopscope if that is set, otherwise ~/`fallback`/hopscope.
inline std::filesystem::path user_folder(const char* variable, const char* fallback) {
  const char* chosen = std::getenv(variable);
  if (chosen != nullptr && *chosen == '/') return std::filesystem::path(chosen) / "hopscope";
  const char* home = std::getenv("HOME");
  return std::filesystem::path(home != nullptr ? home : "/tmp") / fallback / "hopscope";
}

}  // namespace hopscope
