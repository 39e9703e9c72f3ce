#include "engine/platform/output_file.hpp"

#include <fmt/core.h>

#include <random>
#include <thread>

#include "engine/platform/windows/win32.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

/// The system then removes it when it is closed, however the program ends.
bool mark_for_removal(const File& file, bool is_marked) {
  FILE_DISPOSITION_INFO disposition{.DeleteFile = is_marked};
  return SetFileInformationByHandle(win32::handle_of(file.descriptor()), FileDispositionInfo, &disposition,
                                    sizeof disposition) != 0;
}

/// NTFS can replace a file that another Hopscope is reading, which keeps the old one.
bool rename_over_open_file(const File& file, const std::wstring& target) {
  constexpr auto rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);  // MinGW lacks these names.
  constexpr DWORD replace_as_posix_does = 3;
  std::vector<std::uint64_t> memory(sizeof(FILE_RENAME_INFO) + target.size());
  auto* const request = reinterpret_cast<FILE_RENAME_INFO*>(memory.data());
  std::memcpy(request, &replace_as_posix_does, sizeof replace_as_posix_does);
  request->FileNameLength = static_cast<DWORD>(target.size() * sizeof(wchar_t));
  std::memcpy(reinterpret_cast<char*>(request) + offsetof(FILE_RENAME_INFO, FileName), target.data(),
              request->FileNameLength);
  return SetFileInformationByHandle(win32::handle_of(file.descriptor()), rename_with_flags, request,
                                    static_cast<DWORD>(std::span(memory).size_bytes())) != 0;
}

}  // namespace

/// NTFS keeps a journal of its names.
void sync_folder(const fs::path& /*folder*/) {}

// The path is resolved, so as to write through a link and not over it.
OutputFile::OutputFile(const fs::path& path) : target_(is_standard_output(path) ? path : resolved_path(path)) {
  if (is_standard_output(path)) {
    file_.emplace(File::temporary());
    return;
  }
  if (target_.native().starts_with(LR"(\\.\)")) throw FileError("write", path.string(), "it is not an ordinary file");
  const DWORD older = GetFileAttributesW(win32::system_path(target_).c_str());
  if (older == INVALID_FILE_ATTRIBUTES) {
    // A colon would name a hidden stream of another file.
    if (target_.filename().native().find(L':') != std::wstring::npos) SetLastError(ERROR_INVALID_NAME);
    if (GetLastError() == ERROR_INVALID_NAME) win32::throw_last_error("write", path.string());
  } else if ((older & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) != 0) {
    throw FileError("write", path.string(),
                    (older & FILE_ATTRIBUTE_DIRECTORY) != 0 ? "it is a folder" : "permission denied");
  }

  hidden_ = target_.parent_path() / fmt::format(".hopscope-{:08x}.part", std::random_device()());
  Descriptor descriptor = win32::open(hidden_, GENERIC_READ | GENERIC_WRITE | DELETE, CREATE_NEW);
  if (descriptor.get() < 0 && GetLastError() == ERROR_PATH_NOT_FOUND)
    throw FileError("write", path.string(), "its folder does not exist");
  if (descriptor.get() < 0) win32::throw_last_error("write", path.string());
  has_hidden_name_ = true;
  mark_for_removal(file_.emplace(std::move(descriptor), path.string()), true);
}

OutputFile::~OutputFile() {
  if (has_hidden_name_) mark_for_removal(*file_, true);
}

void OutputFile::commit(Durability durability) {
  if (is_standard_output(target_)) return copy_to_standard_output();
  if (durability == Durability::synced && FlushFileBuffers(win32::handle_of(file_->descriptor())) == 0)
    win32::throw_last_error("write", file_->name());
  take_name();
}

/// A file that is open elsewhere cannot always be replaced. Readers and virus scanners soon let go, and Excel does not.
void OutputFile::take_name() {
  constexpr std::chrono::seconds patience{2};
  constexpr std::chrono::milliseconds pause{5};
  if (!mark_for_removal(*file_, false)) win32::throw_last_error("write", file_->name());
  const std::wstring target = win32::system_path(target_);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!rename_over_open_file(*file_, target) &&
         MoveFileExW(win32::system_path(hidden_).c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) == 0) {
    if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION)
      win32::throw_last_error("write", file_->name());
    if (std::chrono::steady_clock::now() > deadline)
      throw FileError("write", file_->name(), "another program has it open");
    std::this_thread::sleep_for(pause);
  }
  has_hidden_name_ = false;
}

}  // namespace hopscope
