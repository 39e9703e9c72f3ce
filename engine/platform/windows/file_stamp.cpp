#include "engine/platform/file_stamp.hpp"

#include <algorithm>

#include "engine/platform/windows/win32.hpp"

namespace hopscope {
namespace {

std::uint64_t number_of_file(const BY_HANDLE_FILE_INFORMATION& facts) {
  return std::uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow;
}

/// Since 1970. A memory card keeps no time of change, and gives 1601.
std::int64_t nanoseconds_of(LARGE_INTEGER ticks) {
  constexpr std::int64_t ticks_until_1970 = 116'444'736'000'000'000;
  constexpr std::int64_t ns_per_tick = 100;
  return std::clamp<std::int64_t>(ticks.QuadPart - ticks_until_1970, 0, INT64_MAX / ns_per_tick) * ns_per_tick;
}

}  // namespace

FileStamp FileStamp::of(const std::filesystem::path& path) {
  const Descriptor file = win32::open(path, FILE_READ_ATTRIBUTES);
  const HANDLE handle = win32::handle_of(file.get());
  BY_HANDLE_FILE_INFORMATION facts{};
  FILE_BASIC_INFO times{};
  if (file.get() < 0 || GetFileInformationByHandle(handle, &facts) == 0 ||
      (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ||
      GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times) == 0)
    return {};
  return {.exists = true,
          .inode = number_of_file(facts),
          .size_bytes = std::int64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow,
          .modified_ns = nanoseconds_of(times.LastWriteTime),
          .changed_ns = nanoseconds_of(times.ChangeTime),
          .read_ns = nanoseconds_of(times.LastAccessTime)};
}

std::uint64_t inode_of(const std::filesystem::path& path) {
  const Descriptor file = win32::open(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION facts{};
  return file.get() >= 0 && GetFileInformationByHandle(win32::handle_of(file.get()), &facts) != 0
             ? number_of_file(facts)
             : 0;
}

}  // namespace hopscope
