#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "engine/base/errors.hpp"

namespace hopscope {

/// Owns a POSIX file descriptor, or a handle of Windows, which has no more than 32 bits either.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();
  int get() const { return fd_; }

 private:
  int fd_;
};

/// A file read and written by position, from any thread. Failures throw FileError.
/// It is never mapped, so that a file cut short by another program gives an error and not a signal.
class File {
 public:
  File(Descriptor descriptor, std::string name) : descriptor_(std::move(descriptor)), name_(std::move(name)) {}
  static File open(const std::filesystem::path& path);
  /// Nothing where it cannot be opened. For files that are often missing, since an exception is slow.
  static std::optional<File> open_if_there(std::string path);
  static File standard_input();
  /// A file in the folder for temporary ones, which the system removes when the process ends in any way.
  static File temporary();

  const std::string& name() const { return name_; }
  /// What errors call it.
  void set_name(std::string name) { name_ = std::move(name); }
  int descriptor() const { return descriptor_.get(); }
  std::int64_t size() const;
  bool is_regular() const;
  bool is_pipe() const;

  /// Returns the bytes read, which are fewer than asked for only at the end of the file.
  std::int64_t read_some(std::int64_t offset, void* data, std::int64_t bytes) const;
  void read_exactly(std::int64_t offset, void* data, std::int64_t bytes) const;
  std::string read_text(std::int64_t offset, std::int64_t max_bytes) const;
  /// Throws Cancelled between blocks.
  std::string read_all(const std::stop_token& stop) const;
  /// Reads a pipe until `bytes` have come or it ends, and returns how many came. Throws Cancelled while it waits.
  std::int64_t read_stream(void* data, std::int64_t bytes, const std::stop_token& stop) const;
  void write(std::int64_t offset, const void* data, std::int64_t bytes) const;

 private:
  Descriptor descriptor_;
  std::string name_;
};

bool may_write_in(const std::filesystem::path& folder);
/// Throws FileError unless the file or folder is there and may be read.
void check_readable(const std::filesystem::path& path);

/// Throws a FileError whose cause is errno.
[[noreturn]] void throw_errno(std::string_view verb, std::string_view name);

}  // namespace hopscope
