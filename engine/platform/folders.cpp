#include "engine/platform/folders.hpp"

#include <array>

#include "engine/platform/process.hpp"

namespace hopscope {

std::filesystem::path user_folder(UserFolder kind) {
  constexpr std::array variables{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"};
  const std::filesystem::path chosen = environment_variable(variables.at(static_cast<std::size_t>(kind)));
  return chosen.has_root_directory() ? chosen / "hopscope" : usual_user_folder(kind);
}

}  // namespace hopscope
