#include "engine/platform/file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "engine/platform/windows/win32.hpp"

namespace hopscope {
namespace {

OVERLAPPED place_at(std::int64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

DWORD at_once(std::int64_t bytes) { return static_cast<DWORD>(std::min<std::int64_t>(bytes, 1 << 26)); }

bool is_folder(const File& file) {
  BY_HANDLE_FILE_INFORMATION facts{};
  return GetFileInformationByHandle(win32::handle_of(file.descriptor()), &facts) != 0 &&
         (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ < 0) return;
  const DWORD code = GetLastError();  // It may be on its way into an error.
  CloseHandle(win32::handle_of(fd_));
  SetLastError(code);
}

bool may_write_in(const std::filesystem::path& folder) { return win32::open(folder, FILE_ADD_FILE).get() >= 0; }

void check_readable(const std::filesystem::path& path) {
  if (win32::open(path, FILE_READ_DATA).get() < 0) win32::throw_last_error("open", path.string());
}

File File::open(const std::filesystem::path& path) {
  Descriptor descriptor = win32::open(path, GENERIC_READ);
  if (descriptor.get() < 0) win32::throw_last_error("open", path.string());
  File file(std::move(descriptor), path.string());
  if (is_folder(file)) throw FileError("open", file.name(), "it is a folder, not a file");
  return file;
}

std::optional<File> File::open_if_there(std::string path) {
  Descriptor descriptor = win32::open(path, GENERIC_READ);
  if (descriptor.get() < 0) return std::nullopt;
  return File(std::move(descriptor), std::move(path));
}

File File::standard_input() {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE), GetCurrentProcess(), &copy, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  return {win32::owning(copy), "standard input"};
}

File File::temporary() {
  std::error_code unknown;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(unknown);
  std::random_device random;
  Descriptor descriptor = win32::open(folder / fmt::format("hopscope-{:08x}{:08x}", random(), random()),
                                      GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE);
  if (descriptor.get() < 0) win32::throw_last_error("create", "a temporary file");
  return {std::move(descriptor), "a temporary file in " + folder.string()};
}

std::int64_t File::size() const {
  if (!is_regular()) return 0;
  LARGE_INTEGER bytes{};
  if (GetFileSizeEx(win32::handle_of(descriptor()), &bytes) == 0) win32::throw_last_error("read", name_);
  return bytes.QuadPart;
}

bool File::is_regular() const { return GetFileType(win32::handle_of(descriptor())) == FILE_TYPE_DISK; }

bool File::is_pipe() const { return GetFileType(win32::handle_of(descriptor())) == FILE_TYPE_PIPE; }

std::int64_t File::read_some(std::int64_t offset, void* data, std::int64_t bytes) const {
  std::int64_t done = 0;
  for (DWORD got = 1; done < bytes && got > 0; done += got) {
    OVERLAPPED place = place_at(offset + done);
    got = 0;
    const BOOL has_read =
        ReadFile(win32::handle_of(descriptor()), static_cast<char*>(data) + done, at_once(bytes - done), &got, &place);
    if (has_read == 0 && GetLastError() != ERROR_HANDLE_EOF) win32::throw_last_error("read", name_);
  }
  return done;
}

std::int64_t File::read_stream(void* data, std::int64_t bytes, const std::stop_token& stop) const {
  const HANDLE handle = win32::handle_of(descriptor());
  const std::stop_callback end_wait(stop, [handle] { CancelIoEx(handle, nullptr); });
  std::int64_t done = 0;
  for (DWORD got = 1; done < bytes && got > 0; done += got) {
    throw_if_stopped(stop);
    got = 0;
    if (ReadFile(handle, static_cast<char*>(data) + done, at_once(bytes - done), &got, nullptr) != 0) continue;
    throw_if_stopped(stop);
    if (GetLastError() != ERROR_BROKEN_PIPE && GetLastError() != ERROR_HANDLE_EOF)
      win32::throw_last_error("read", name_);
  }
  return done;
}

void File::write(std::int64_t offset, const void* data, std::int64_t bytes) const {
  DWORD put = 0;
  for (std::int64_t done = 0; done < bytes; done += put) {
    OVERLAPPED place = place_at(offset + done);
    const char* const rest = static_cast<const char*>(data) + done;
    if (WriteFile(win32::handle_of(descriptor()), rest, at_once(bytes - done), &put, &place) == 0)
      win32::throw_last_error("write", name_);
  }
}

}  // namespace hopscope
