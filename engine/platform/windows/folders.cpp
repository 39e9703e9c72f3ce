#include "engine/platform/folders.hpp"

#include "engine/platform/process.hpp"
#include "engine/platform/windows/win32.hpp"

namespace hopscope {

/// Settings and waiting edits follow their user from machine to machine, and the cache stays.
std::filesystem::path usual_user_folder(UserFolder kind) {
  const std::filesystem::path folder = environment_variable(kind == UserFolder::cache ? "LOCALAPPDATA" : "APPDATA");
  std::error_code unknown;
  return (folder.empty() ? std::filesystem::temp_directory_path(unknown) : folder) / "Hopscope";
}

void make_folders(const std::filesystem::path& folder, std::error_code& error) {
  error.clear();
  const std::wstring path = win32::system_path(folder);
  const auto is_there = [&] {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  };
  if (folder.empty() || is_there()) return;
  if (folder.has_relative_path()) make_folders(folder.parent_path(), error);
  if (error || CreateDirectoryW(path.c_str(), nullptr) != 0) return;
  const auto code = static_cast<int>(GetLastError());
  if (is_there()) return;
  error = code == ERROR_ALREADY_EXISTS ? std::make_error_code(std::errc::not_a_directory)
                                       : std::error_code(code, std::system_category());
}

}  // namespace hopscope
