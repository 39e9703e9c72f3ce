#include "engine/platform/windows/win32.hpp"

#include "engine/base/text.hpp"
#include "engine/platform/paths.hpp"

namespace hopscope::win32 {
namespace {

constexpr std::wstring_view long_drive_prefix = LR"(\\?\)";
constexpr std::wstring_view long_share_prefix = LR"(\\?\UNC\)";

/// In the words that the manual has, whatever the system's language is.
std::string cause_of(DWORD code) {
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return "no such file or directory";
    case ERROR_ACCESS_DENIED: return "permission denied";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return "another program has it open";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return "no space left on device";
    case ERROR_INVALID_NAME: return R"(a name cannot hold any of < > : " | ? *)";
    default: return to_lower(std::system_category().message(static_cast<int>(code)));
  }
}

}  // namespace

std::wstring wide(std::string_view utf8) {
  std::wstring text(utf8.size(), L'\0');
  const auto size = static_cast<int>(utf8.size());
  text.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, text.data(), size));
  return text;
}

std::string narrow(std::wstring_view text) {
  const auto convert = [&](char* out, std::size_t room) {
    return WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), out, static_cast<int>(room),
                               nullptr, nullptr);
  };
  std::string utf8(convert(nullptr, 0), '\0');
  convert(utf8.data(), utf8.size());
  return utf8;
}

std::wstring system_path(const std::filesystem::path& path) {
  const std::wstring whole = absolute_path(path).native();
  if (whole.size() < MAX_PATH - 12 || whole.starts_with(long_drive_prefix)) return whole;
  return whole.starts_with(LR"(\\)") ? std::wstring(long_share_prefix) + whole.substr(2)
                                     : std::wstring(long_drive_prefix) + whole;
}

Descriptor open(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags, DWORD sharing) {
  const DWORD for_folders = creation == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : 0;
  return owning(
      CreateFileW(system_path(path).c_str(), access, sharing, nullptr, creation, flags | for_folders, nullptr));
}

std::filesystem::path path_of(int descriptor) {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetFinalPathNameByHandleW(handle_of(descriptor), path.data(), UNICODE_STRING_MAX_CHARS, 0));
  if (path.starts_with(long_share_prefix)) return LR"(\\)" + path.substr(long_share_prefix.size());
  return path.starts_with(long_drive_prefix) ? path.substr(long_drive_prefix.size()) : path;
}

void throw_last_error(std::string_view verb, std::string_view name) {
  const DWORD code = GetLastError();
  const bool is_missing = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND;
  throw FileError(verb, name, cause_of(code), is_missing ? FileFault::missing : FileFault::other);
}

}  // namespace hopscope::win32
