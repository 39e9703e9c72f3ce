#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "engine/platform/file.hpp"

/// What the files of this folder share.
namespace hopscope::win32 {

/// Others may then read, change, rename and remove the file, as they could on Linux.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

inline HANDLE handle_of(int descriptor) { return LongToHandle(descriptor); }
inline Descriptor owning(HANDLE handle) { return Descriptor(handle != nullptr ? HandleToLong(handle) : -1); }

std::wstring wide(std::string_view utf8);
std::string narrow(std::wstring_view text);
/// In the form that may be longer than 260 characters, where it needs that.
std::wstring system_path(const std::filesystem::path& path);

/// A file or a folder. It is negative on failure, and GetLastError then says why.
Descriptor open(const std::filesystem::path& path, DWORD access, DWORD creation = OPEN_EXISTING, DWORD flags = 0,
                DWORD sharing = share_all);
/// Where an open file is now. Empty where that is not known.
std::filesystem::path path_of(int descriptor);

/// Throws a FileError whose cause is GetLastError.
[[noreturn]] void throw_last_error(std::string_view verb, std::string_view name);

}  // namespace hopscope::win32
